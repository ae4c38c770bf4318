package catalog

var dotnetPrograms = []Program{}
