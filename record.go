package grantbook

import (
	"errors"
	"fmt"
	"os/user"
	"strconv"
	"sync"
	"time"

	"github.com/grantbook/grantbook/internal/rawjson"
	"github.com/grantbook/grantbook/internal/safe"
)

// recordVersion is the format of the records that are written. Every later
// release must read every earlier one; testdata keeps a sample of each.
const recordVersion = 1

var recordKeys = []string{"v", "add", "revoke", "at", "by"}

var userName = sync.OnceValue(func() string {
	if u, err := user.Current(); err == nil {
		return u.Username
	}
	return ""
})

func encodeRecord(e edit) ([]byte, error) {
	return safe.Marshal(struct {
		Version int       `json:"v"`
		At      time.Time `json:"at"`
		By      string    `json:"by,omitempty"`
		Add     []Grant   `json:"add,omitempty"`
		Revoke  []string  `json:"revoke,omitempty"`
	}{recordVersion, time.Now().UTC().Truncate(time.Millisecond), userName(), grantsOf(e.add), e.revoke})
}

// decodeRecord reads a record. An error completes a sentence about it.
func decodeRecord(record []byte) (e edit, err error) {
	version := 0 // it comes first, so it is known before any key of a later format
	_, problem := decodeObject(record, recordKeys, func(key string, m rawjson.Item) (problem *RuleError) {
		switch key {
		case "v":
			version, _ = strconv.Atoi(string(m.Value)) // 0 is no version
		case "revoke":
			e.revoke, problem = decodeStrings(key, m.Value)
		case "add":
			e.add, problem = decodeAdded(m.Value)
		}
		return problem
	})
	switch {
	case version > recordVersion:
		return edit{}, fmt.Errorf("has version %d, and this release reads version %d; upgrade grantbook", version, recordVersion)
	case problem != nil:
		return edit{}, errors.New("is damaged: " + problem.sentence())
	case version != recordVersion:
		return edit{}, errors.New("is damaged: it has no valid version")
	case (len(e.add) == 0) == (len(e.revoke) == 0):
		return edit{}, errors.New("is damaged: it must either add or revoke")
	}
	return e, nil
}

func decodeAdded(list []byte) (entries []*entry, problem *RuleError) {
	err := rawjson.Elements(list, func(item rawjson.Item) error {
		var e *entry
		if e, _, problem = decodeEntry(item.Value, grantKeys); problem == nil && e.grant.ID == "" {
			problem = invalid("id", "", "is missing")
		}
		if problem != nil {
			return problem
		}
		entries = append(entries, e)
		return nil
	})
	if err != nil && problem == nil {
		problem = invalid("add", "", "is "+err.Error())
	}
	return entries, problem
}
