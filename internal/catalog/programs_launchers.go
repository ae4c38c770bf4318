package catalog

var launcherPrograms = []Program{}
