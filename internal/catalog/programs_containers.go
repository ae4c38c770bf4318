package catalog

var containerPrograms = []Program{}
