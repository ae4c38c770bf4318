package catalog

var gitPrograms = []Program{}
