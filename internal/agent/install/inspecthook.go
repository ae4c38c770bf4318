package install

func (in *inspector) checkHook() {
	doc, err := readDocument(in.Path)
	if err != nil {
		in.report("%s cannot read its settings: %v. Mend the file, and run %s.", in.program.Name, err, in.reinstall())
		return
	}
	var missing []string
	for _, event := range in.program.Events {
		if findOurs(doc.root.Find("/hooks/"+string(event)), in.Kind) == nil {
			missing = append(missing, string(event))
		}
	}
	in.IsInstalled = len(missing) < len(in.program.Events)
	if in.IsInstalled && len(missing) > 0 {
		in.report("%s has no hook for %s in %s. Run %s.", in.program.Name, missing[0], in.Path, in.reinstall())
	}
}
