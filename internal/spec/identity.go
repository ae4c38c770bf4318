package spec

import "encoding/binary"

// AppendIdentity appends bytes that two rules have in common only if they are equal.
func (r *Rule) AppendIdentity(b []byte) []byte {
	g := &Grant{Rule: *r}
	texts := make([]string, 0, 4)
	for i := range Fields {
		f := &Fields[i]
		if !f.IsSet(g) {
			continue
		}
		texts = f.AppendStrings(texts[:0], g)
		if f.Time != nil {
			texts = append(texts, f.Time(g).UTC().String())
		}
		b = AppendTexts(AppendTexts(b, f.Key), texts...)
	}
	return AppendTexts(b)
}

// AppendTexts appends a list of texts with their lengths, so that no two lists give the same bytes.
func AppendTexts(b []byte, texts ...string) []byte {
	b = binary.AppendUvarint(b, uint64(len(texts)))
	for _, text := range texts {
		b = append(binary.AppendUvarint(b, uint64(len(text))), text...)
	}
	return b
}
