package catalog

var rubyPrograms = []Program{}
