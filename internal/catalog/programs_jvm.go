package catalog

var jvmPrograms = []Program{}
