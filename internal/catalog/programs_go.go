package catalog

var goPrograms = []Program{}
