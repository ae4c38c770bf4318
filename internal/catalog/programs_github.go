package catalog

var githubPrograms = []Program{}
