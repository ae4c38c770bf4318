package catalog

var networkPrograms = []Program{}
