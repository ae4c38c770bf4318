package match

// node is a place in the index. Children and items are linked lists, so that
// removal takes constant time and searches have a fixed order.
type node[T any] struct {
	key                            string
	parent                         *node[T]
	firstKid, prevSibling, sibling *node[T]
	kids                           map[string]*node[T] // only once there are many
	next                           *node[T]            // the tree of the next stage
	first, last                    *Item[T]
}

// fewKids is how many children are searched faster in a list than in a map.
const fewKids = 4

// child returns the child with a key, or nil. A nil node has no children.
func (n *node[T]) child(key string) *node[T] {
	if n == nil {
		return nil
	}
	if n.kids != nil {
		return n.kids[key]
	}
	kid := n.firstKid
	for kid != nil && kid.key != key {
		kid = kid.sibling
	}
	return kid
}

// grow returns the child with a key, adding it if need be.
func (n *node[T]) grow(key string) *node[T] {
	if kid := n.child(key); kid != nil {
		return kid
	}
	kid := &node[T]{key: key, parent: n, sibling: n.firstKid}
	if n.firstKid = kid; kid.sibling != nil {
		kid.sibling.prevSibling = kid
	}
	if n.kids != nil {
		n.kids[key] = kid
		return kid
	}
	count := 0
	for k := kid; k != nil; k = k.sibling {
		count++
	}
	if count > fewKids {
		n.kids = map[string]*node[T]{}
		for k := kid; k != nil; k = k.sibling {
			n.kids[k.key] = k
		}
	}
	return kid
}

// growNext returns the tree of the next stage, adding it if need be.
func (n *node[T]) growNext() *node[T] {
	if n.next == nil {
		n.next = &node[T]{parent: n}
	}
	return n.next
}

func (n *node[T]) attach(it *Item[T]) {
	if it.node, it.prev = n, n.last; n.last == nil {
		n.first = it
	} else {
		n.last.next = it
	}
	n.last = it
}

// detach removes an item, and the nodes that this leaves empty.
func (it *Item[T]) detach() {
	n := it.node
	if it.prev == nil {
		n.first = it.next
	} else {
		it.prev.next = it.next
	}
	if it.next == nil {
		n.last = it.prev
	} else {
		it.next.prev = it.prev
	}
	it.node, it.prev, it.next = nil, nil, nil
	for ; n.parent != nil && n.empty(); n = n.parent {
		n.parent.cut(n)
	}
}

func (n *node[T]) empty() bool { return n.first == nil && n.firstKid == nil && n.next == nil }

func (n *node[T]) cut(kid *node[T]) {
	if n.next == kid {
		n.next = nil
		return
	}
	if kid.prevSibling == nil {
		n.firstKid = kid.sibling
	} else {
		kid.prevSibling.sibling = kid.sibling
	}
	if kid.sibling != nil {
		kid.sibling.prevSibling = kid.prevSibling
	}
	delete(n.kids, kid.key)
}
