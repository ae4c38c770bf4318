package secrets

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Each case has its secrets between « and ». The tokens are made up.
var cases = []string{
	// Assignments.
	`API_KEY=«abc» make deploy`,
	`export DB_PASSWORD="«two words»"; make`,
	`PASSWORD='«$ecret»' ./run`,
	`TOKEN=«a'b c'd» make`,
	`TOKEN=«a" b"» make`,
	`TOKEN=«two\ words» make`,
	`TOKEN="«say \"hi\" twice»" make`,
	`TOKEN=«$(echo abc | base64)» make`,
	`TOKEN=«"never closed and so on»`,
	`docker run -e "PASSWORD=«two words»" -e A=1 app`,
	`bash -c "cd a && TOKEN=«abc»" && echo "done"`,
	`kubectl create secret generic a --from-literal=password=«abc»`,
	`npm config set //registry.example.com/:_authToken=«abc»`,
	`java -Dapi.key=«abc» Main`,
	"cat > a.py <<EOF\napi_key = '«abc»'\nport = 1\nEOF",
	"cat > a.yaml <<EOF\npassword: «a b»\nport: 1\nEOF",
	`python -c 'os.environ["API_KEY"] = "«abc»"'`,
	// Options.
	`deploy --token «abc» --region eu`,
	`deploy --api-key=«abc» now`,
	`deploy --password "«a b»" now`,
	"deploy --token \\\n  «abc» now",
	`deploy -password «abc»|tee log`,
	`deploy "--token" "«abc»" now`,
	`{"args":["--token","«abc»","now"]}`,
	// Headers and JSON.
	`curl -H "Authorization: «Bearer abc»" https://example.com`,
	`curl -H 'X-Api-Key:«abc»' -H 'Accept: text/plain'`,
	`curl -H X-Api-Key:«abc»`,
	`curl --header=Authorization:«abc»`,
	`curl -H 'Cookie: «a=1; b=2»' example.com`,
	`curl -H 'Authorization: «Bearer '"abc"» example.com`,
	`curl -d '{"user":"a","clientSecret": "«a b»","n":1}'`,
	`curl -d "{\"password\":\"«abc»\",\"n\":1}" example.com`,
	`{"pin_token":«1234»,"n":1}`,
	// URLs.
	`curl "https://example.com/a?page=2&access_token=«abc»&b=1"`,
	`curl "https://example.com/a?X-Amz-Signature=«abc»" && echo "done"`,
	`git clone https://me:«p@ss»@example.com/a@b.git`,
	`psql postgres://me:«ab/cd»@db:5432/shop`,
	`redis-cli -u redis://:«abc»@db`,
	`curl -su me:«abc» example.com`,
	"curl \\\n  -u me:«abc» example.com",
	`DATABASE_URL=«postgres://me:abc@db/shop» make`,
	// Shapes.
	`echo «ghp_` + strings.Repeat("a", 36) + `» | gh auth login`,
	`git push https://«github_pat_` + strings.Repeat("a", 40) + `»@example.com/a`,
	`echo «sk-ant-` + strings.Repeat("a", 40) + `» «AKIA` + strings.Repeat("A", 16) + `»`,
	`echo «eyJhbGciOiJub25lIn0.eyJzdWIiOiJhIn0.c2ln»`,
	"echo '«-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----»' > a",
	// No secrets.
	``,
	`go test ./... -run TestToken`,
	`MAX_TOKENS=100 TOKEN_FILE=/run/a AUTHOR=me ./run --keyboard us`,
	`TOKEN=$OTHER deploy --token "${TOKEN}" -H "Authorization: Bearer $TOKEN"`,
	`TOKEN= make`,
	`grep "token=" a.go`,
	`docker login --password-stdin example.com; serve --no-auth site`,
	`deploy --token --verbose`,
	`curl https://auth.example.com:8443/a@b http://auth:8080/ ssh://git@example.com:22/a`,
	`docker run -u 1000:1000 auth:latest`,
	`cat internal/auth/token.go task-runner-with-a-rather-long-name`,
}

var withoutMarks = strings.NewReplacer("«", "", "»", "")

func TestFind(t *testing.T) {
	for _, want := range cases {
		text := withoutMarks.Replace(want)
		got, end := "", 0
		for _, span := range Find(text) {
			got, end = got+text[end:span.Start]+"«"+text[span.Start:span.End]+"»", span.End
		}
		if got += text[end:]; got != want {
			t.Errorf("found  %s\nwanted %s", got, want)
		}
	}
}

func TestMask(t *testing.T) {
	if diff := cmp.Diff(`A=1 TOKEN=*** x --password "***" y`, Mask(`A=1 TOKEN=a x --password "b c" y`)); diff != "" {
		t.Error(diff)
	}
}

func FuzzSpansAreInOrder(f *testing.F) {
	for _, marked := range cases {
		f.Add(withoutMarks.Replace(marked))
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := -1
		for _, span := range Find(text) {
			if span.Start <= end || span.End <= span.Start || span.End > len(text) {
				t.Fatalf("%v after %d in %q", span, end, text)
			}
			end = span.End
		}
	})
}
