package catalog

var rustPrograms = []Program{}
