package catalog

var textPrograms = []Program{}
