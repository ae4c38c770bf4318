package install

import (
	"bytes"
	"slices"

	"github.com/tailscale/hujson"
)

// These functions read and prune a syntax tree. In it, an "extra" is the white space and
// comments between two tokens. A last value that has an AfterExtra, even an empty one,
// is followed by a comma.

// elements returns the elements of an array, and nothing for any other value or for nil.
func elements(v *hujson.Value) []hujson.Value {
	if v == nil {
		return nil
	}
	if array, ok := v.Value.(*hujson.Array); ok {
		return array.Elements
	}
	return nil
}

// members returns the members of an object, and nothing for any other value.
func members(v *hujson.Value) []hujson.ObjectMember {
	if object, ok := v.Value.(*hujson.Object); ok {
		return object.Members
	}
	return nil
}

func nameOf(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }

func isEmpty(v *hujson.Value) bool { return len(elements(v)) == 0 && len(members(v)) == 0 }

// textAt returns the string, number or boolean at a JSON pointer, or "".
func textAt(v *hujson.Value, pointer string) string {
	found := v.Find(pointer)
	if found == nil {
		return ""
	}
	literal, _ := found.Value.(hujson.Literal)
	return literal.String()
}

// standard returns a value as JSON without comments.
func standard(v *hujson.Value) []byte {
	clone := v.Clone()
	clone.Standardize()
	return clone.Pack()
}

// lastValue returns the last value in an array or an object, or nil.
func lastValue(v *hujson.Value) *hujson.Value {
	if list := elements(v); len(list) > 0 {
		return &list[len(list)-1]
	}
	if list := members(v); len(list) > 0 {
		return &list[len(list)-1].Value
	}
	return nil
}

// closingExtra returns the extra before the closing bracket of an array or an object, or nil.
func closingExtra(v *hujson.Value) *hujson.Extra {
	switch container := v.Value.(type) {
	case *hujson.Array:
		return &container.AfterExtra
	case *hujson.Object:
		return &container.AfterExtra
	}
	return nil
}

func endsInComma(v *hujson.Value) bool {
	last := lastValue(v)
	return last != nil && last.AfterExtra != nil
}

func hasTrailingComma(root *hujson.Value) bool {
	return slices.ContainsFunc(slices.Collect(root.All()), endsInComma)
}

func hasComments(root *hujson.Value) bool {
	return !root.BeforeExtra.IsStandard() || !root.AfterExtra.IsStandard() || len(commentsIn(root.Value)) > 0
}

// commentsIn returns the extras inside a value that have comments.
func commentsIn(value hujson.ValueTrimmed) hujson.Extra {
	var comments hujson.Extra
	for v := range (&hujson.Value{Value: value}).All() {
		comments = append(comments, onlyComments(v.BeforeExtra)...)
		if closing := closingExtra(v); closing != nil {
			comments = append(comments, onlyComments(*closing)...)
		}
		comments = append(comments, onlyComments(v.AfterExtra)...)
	}
	return comments
}

// onlyComments returns an extra if it has a comment, and otherwise nothing.
func onlyComments(extra hujson.Extra) hujson.Extra {
	if extra.IsStandard() {
		return nil
	}
	return extra
}

// commentsAround returns the comments before, in and after a value.
func commentsAround(v hujson.Value) hujson.Extra {
	return slices.Concat(onlyComments(v.BeforeExtra), commentsIn(v.Value), onlyComments(v.AfterExtra))
}

// removeElement removes an element of an array, but not its comments.
func removeElement(v *hujson.Value, i int) {
	array := v.Value.(*hujson.Array)
	comments, hadComma := commentsAround(array.Elements[i]), endsInComma(v)
	array.Elements = slices.Delete(array.Elements, i, i+1)
	if i < len(array.Elements) {
		putBefore(&array.Elements[i].BeforeExtra, comments)
		return
	}
	closeAfterRemoval(v, comments, hadComma)
}

// removeMember removes a member of an object, but not its comments.
func removeMember(v *hujson.Value, key string) {
	object := v.Value.(*hujson.Object)
	i := slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool { return nameOf(m) == key })
	comments := slices.Concat(commentsAround(object.Members[i].Name), commentsAround(object.Members[i].Value))
	hadComma := endsInComma(v)
	object.Members = slices.Delete(object.Members, i, i+1)
	if i < len(object.Members) {
		putBefore(&object.Members[i].Name.BeforeExtra, comments)
		return
	}
	closeAfterRemoval(v, comments, hadComma)
}

// closeAfterRemoval mends the end of an array or an object that has lost its last value.
func closeAfterRemoval(v *hujson.Value, comments hujson.Extra, hadComma bool) {
	closing, last := closingExtra(v), lastValue(v)
	putBefore(closing, comments)
	switch {
	case last == nil:
		*closing = onlyComments(*closing)
	case hadComma && last.AfterExtra == nil:
		last.AfterExtra = hujson.Extra{}
	case !hadComma:
		*closing = slices.Concat(last.AfterExtra, *closing)
		last.AfterExtra = nil
	}
}

// putBefore puts comments at the start of an extra. They keep the white space at their end
// only if the extra does not start a new line, since a "//" comment needs one.
func putBefore(extra *hujson.Extra, comments hujson.Extra) {
	if bytes.HasPrefix(*extra, []byte("\n")) || bytes.HasPrefix(*extra, []byte("\r\n")) {
		comments = bytes.TrimRight(comments, " \t\r\n")
	}
	*extra = slices.Concat(comments, *extra)
}
