package catalog

var otherLanguagePrograms = []Program{}
