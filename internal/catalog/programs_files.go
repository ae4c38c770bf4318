package catalog

var filePrograms = []Program{}
