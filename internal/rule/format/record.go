package format

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/grantbook/grantbook/internal/jsonx"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/safe"
)

// latestVersion is the version of the records that are written. Every release must read
// every earlier version, and testdata keeps a sample of each.
const latestVersion = 2

var recordKeys = []string{"v", "add", "revoke", "at", "by"}

// Record is one change in a journal. It either adds grants or revokes them.
type Record struct {
	Add    []*match.Rule
	Revoke []string // IDs
}

// EncodeRecord writes a record, with the time and the user that wrote it.
func EncodeRecord(r Record, at time.Time, user string) ([]byte, error) {
	grants := make([]rule.Grant, len(r.Add))
	for i, grant := range r.Add {
		grants[i] = inUTC(grant.Spec)
	}
	return safe.Marshal(struct {
		Version int          `json:"v"`
		At      time.Time    `json:"at"`
		By      string       `json:"by,omitempty"`
		Add     []rule.Grant `json:"add,omitempty"`
		Revoke  []string     `json:"revoke,omitempty"`
	}{latestVersion, at.UTC().Truncate(time.Millisecond), user, grants, r.Revoke})
}

// DecodeRecord reads a record. An error completes a sentence about the record.
func DecodeRecord(data []byte) (Record, error) {
	list, problem := readObject(data, recordKeys)
	// The version is written first, so it is known even if a later key is not.
	version := versionOf(list)
	if version > latestVersion {
		return Record{}, fmt.Errorf("has version %d, and this release reads up to version %d; upgrade grantbook", version, latestVersion)
	}
	var r Record
	for i := 0; i < len(list) && problem == nil; i++ {
		switch m := list[i]; m.key {
		case "add":
			r.Add, problem = decodeAdded(m.Value)
		case "revoke":
			r.Revoke, problem = decodeStrings(m.key, m.Value)
		}
	}
	switch {
	case problem != nil:
		return Record{}, errors.New("is damaged: " + problem.Sentence())
	case version < 1:
		return Record{}, errors.New("is damaged: it has no valid version")
	case (len(r.Add) == 0) == (len(r.Revoke) == 0):
		return Record{}, errors.New("is damaged: it must either add or revoke")
	}
	return r, nil
}

// versionOf returns a record's version, or 0 if it has no valid one.
func versionOf(list members) int {
	for _, m := range list {
		if m.key == "v" {
			version, _ := strconv.Atoi(string(m.Value))
			return version
		}
	}
	return 0
}

func decodeAdded(list []byte) ([]*match.Rule, *rule.Problem) {
	var grants []*match.Rule
	err := jsonx.Elements(list, func(item jsonx.Item) error {
		grant, problem := DecodeGrant(item.Value)
		if problem != nil {
			return problem
		}
		if grant.Spec.ID == "" {
			return rule.Invalid("id", "", "is missing")
		}
		grants = append(grants, grant)
		return nil
	})
	if problem, ok := errors.AsType[*rule.Problem](err); ok {
		return nil, problem
	}
	if err != nil {
		return nil, rule.Invalid("add", "", "is "+err.Error())
	}
	return grants, nil
}
