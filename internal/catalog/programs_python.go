package catalog

var pythonPrograms = []Program{}
