package match

// A node of the index has children by key, the rules that are stored at it, and
// perhaps the root of a tree for the next stage.
//
// Children and rules are doubly linked lists. That makes removal take constant
// time and gives searches a fixed order. It also saves the memory of a map in
// each of the many nodes that have one child.
type node struct {
	key                                  string
	parent                               *node
	firstChild, prevSibling, nextSibling *node
	childByKey                           map[string]*node // nil while there are few children
	nextStage                            *node
	firstRule, lastRule                  *Rule
}

// position is where a rule is stored.
type position struct {
	node       *node
	prev, next *Rule
}

// fewChildren is how many children are searched faster in a list than in a map.
const fewChildren = 4

// child returns the child with a key, or nil. A nil node has no children.
func (n *node) child(key string) *node {
	if n == nil {
		return nil
	}
	if n.childByKey != nil {
		return n.childByKey[key]
	}
	child := n.firstChild
	for child != nil && child.key != key {
		child = child.nextSibling
	}
	return child
}

// ensureChild returns the child with a key, and adds it if there is none.
func (n *node) ensureChild(key string) *node {
	if child := n.child(key); child != nil {
		return child
	}
	child := &node{key: key, parent: n, nextSibling: n.firstChild}
	if n.firstChild != nil {
		n.firstChild.prevSibling = child
	}
	n.firstChild = child
	if n.childByKey != nil {
		n.childByKey[key] = child
	} else if n.countChildren() > fewChildren {
		n.childByKey = map[string]*node{}
		for c := n.firstChild; c != nil; c = c.nextSibling {
			n.childByKey[c.key] = c
		}
	}
	return child
}

func (n *node) countChildren() int {
	count := 0
	for child := n.firstChild; child != nil; child = child.nextSibling {
		count++
	}
	return count
}

// ensureNextStage returns the root of the next stage, and adds it if there is none.
func (n *node) ensureNextStage() *node {
	if n.nextStage == nil {
		n.nextStage = &node{parent: n}
	}
	return n.nextStage
}

func (n *node) addRule(r *Rule) {
	r.position = position{node: n, prev: n.lastRule}
	if n.lastRule == nil {
		n.firstRule = r
	} else {
		n.lastRule.position.next = r
	}
	n.lastRule = r
}

// removeRule takes a rule out of its node, and then removes the nodes that this
// leaves empty.
func removeRule(r *Rule) {
	n, prev, next := r.position.node, r.position.prev, r.position.next
	r.position = position{}
	if prev == nil {
		n.firstRule = next
	} else {
		prev.position.next = next
	}
	if next == nil {
		n.lastRule = prev
	} else {
		next.position.prev = prev
	}
	for ; n.parent != nil && n.isEmpty(); n = n.parent {
		n.parent.removeChild(n)
	}
}

func (n *node) isEmpty() bool { return n.firstRule == nil && n.firstChild == nil && n.nextStage == nil }

func (n *node) removeChild(child *node) {
	if n.nextStage == child {
		n.nextStage = nil
		return
	}
	if child.prevSibling == nil {
		n.firstChild = child.nextSibling
	} else {
		child.prevSibling.nextSibling = child.nextSibling
	}
	if child.nextSibling != nil {
		child.nextSibling.prevSibling = child.prevSibling
	}
	delete(n.childByKey, child.key)
}
