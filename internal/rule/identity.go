package rule

import "encoding/binary"

// AppendIdentity appends bytes that two grants have in common only if their rules are
// equal, apart from when they expire.
func (g *Grant) AppendIdentity(b []byte) []byte {
	texts := make([]string, 0, 4)
	for _, f := range Fields {
		if !f.GrantOnly && f.Time == nil && f.IsSet(g) {
			b = AppendTexts(AppendTexts(b, f.Key), f.AppendStrings(texts, g)...)
		}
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
