package catalog

var buildPrograms = []Program{}
