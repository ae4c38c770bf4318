package secrets

import (
	"fmt"
	"regexp"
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
	`TOKEN=«***abc» make`,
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
	`git clone https://«0123456789abcdef0123456789»@example.com/a`,
	// Programs.
	`mysql -u root -p«abc» shop`,
	`mysqldump -h db -p'«a b»' shop && mkdir -p out`,
	`sshpass -p «abc» ssh -p 22 db`,
	`docker login -u me -p «abc» example.com`,
	`redis-cli -h db -a «abc» ping`,
	`curl -u "me:«two words»" example.com`,
	`curl -b 'session=«abc; b=2»' example.com`,
	`openssl rsa -passin pass:«abc» -in a`,
	`aws configure set aws_secret_access_key «abc»`,
	`git config --global github.token «abc»`,
	`gh secret set DEPLOY --body "«a b»"`,
	`echo «abc» | docker login --password-stdin`,
	`docker login --password-stdin <<< «abc»`,
	`echo "«abc»" | sudo -k -S ls`,
	`psql -c "ALTER USER me WITH PASSWORD '«a b»'"`,
	`{"name":"API_KEY","value":"«abc»"}`,
	`kubectl create secret generic a "--from-literal=password=«two words»"`,
	`git commit -m "token: «a1b2c3»"`,
	"auth: «abcdef»\nport: 1",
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
	`GH_TOKEN=$(gh auth token) make --token={value}`,
	`git commit -m "auth: fix" && git commit -am 'password: check its length'`,
	`echo "auth: fix the form"`,
	`mysql -p shop -P 3306; mkdir -p a; docker run -p 80:80 a; git config user.name me`,
	`denied for the command "deploy --token '***'": it needs approval`,
	`cd sk-learn-examples-for-the-course`,
	`denied for the command "curl -H 'Authorization: ***' --token *** a": the line sets TOKEN=***, which`,
	`grep "token=" a.go`,
	`docker login --password-stdin example.com; serve --no-auth site`,
	`echo yes | sudo pacman -S git`,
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

func TestMaskWords(t *testing.T) {
	for _, marked := range [][]string{
		{"curl", "-H", "Authorization: «Bearer abc»", "-H", "Token:«abc»", "https://example.com"},
		{"deploy", "--password", `«it's "two" words»`, "", "now"},
		{"deploy", "--password=«a b»", "--token", "$TOKEN"},
		{"curl", "-d", `{"user":"a","password":"«a b»"}`, "-u", "me:«a b»"},
		{"mysql", "-p«a;b»", "shop"},
		{"git", "commit", "-m", "auth: fix the form"},
	} {
		var words, want []string
		for _, word := range marked {
			words, want = append(words, withoutMarks.Replace(word)), append(want, betweenMarks.ReplaceAllString(word, Placeholder))
		}
		if diff := cmp.Diff(want, MaskWords(words)); diff != "" {
			t.Error(diff)
		}
	}
}

var betweenMarks = regexp.MustCompile(`(?s)«.*?»`)

func TestDropHereDocuments(t *testing.T) {
	for _, marked := range []string{
		"cat > a <<EOF\n«one\ntwo $x»\nEOF\nrm a",
		"cat <<-'end' | sh\n«\tone»\n\tend\nls",
		"cat <<A <<B\n«one»\nA\n«two»\nB",
		"git commit -m \"$(cat <<'EOF'\n«it's done»\nEOF\n)\" && git push",
		"ssh db 'cat > a <<EOF\n«one»\nEOF'\nls",
		"cat <<EOF\n«never closed\nat all»",
		"if cat <<EOF\r\n«one\r»\nEOF\r\nls",
		"echo '<<EOF'\nrm a\nEOF",
		"python -c 'a = 1 << bits\nprint(a)'",
		"cat <<< HERE\nls",
		"cat <<EOF\nEOF\nls",
	} {
		if diff := cmp.Diff(betweenMarks.ReplaceAllString(marked, "…"), DropHereDocuments(withoutMarks.Replace(marked))); diff != "" {
			t.Error(diff)
		}
	}
}

func FuzzSpansAreInOrder(f *testing.F) {
	for _, marked := range cases {
		f.Add(withoutMarks.Replace(marked))
	}
	f.Fuzz(func(t *testing.T, text string) {
		MaskWords(append(strings.Fields(text), text)) // It must not panic.
		end := -1
		for _, span := range Find(text) {
			if span.Start <= end || span.End <= span.Start || span.End > len(text) {
				t.Fatalf("%v after %d in %q", span, end, text)
			}
			end = span.End
		}
	})
}

// BenchmarkHostileText shows by its MB/s whether some text takes more than linear time.
func BenchmarkHostileText(b *testing.B) {
	for _, piece := range []string{"go test ./... ", "token=a ", `token="`, "token: ", "--token (", "curl ", "mysql -pa ", "mysql -p(", "config a", "echo a ", "<<A\n", "$(", "a://b:", "sk-", "token=***:", "mysql -p***:("} {
		for _, size := range []int{32 << 10, 256 << 10} {
			text := strings.Repeat(piece, size/len(piece)) + "-stdin <<A\n"
			b.Run(fmt.Sprintf("%q/%d", piece, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Mask(DropHereDocuments(text))
				}
			})
		}
	}
}
