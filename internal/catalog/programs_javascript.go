package catalog

var javaScriptPrograms = []Program{}
