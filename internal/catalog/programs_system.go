package catalog

var systemPrograms = []Program{}
