package catalog

// networkPrograms talk to other machines. Any of them can send data away, so none is
// said to read, and each command is remembered whole.
var networkPrograms = []Program{
	{
		// The format of -w can write a file with %output{FILE}.
		Names: "curl", Operands: URLs, VersionReads: true,
		Options: Options{
			Flags: "-# -0 -1 -2 -3 -4 -6 -: -a -B -f -G -g -h -I -i -j -k -L -l -M -N -n -p -q -R -S -s -V -v -Z --anyauth --append " +
				"--basic --compressed --create-dirs --crlf --digest --disable --fail --fail-early --fail-with-body --ftp-ssl-ccc " +
				"--get --globoff --head --http1.0 --http1.1 --http2 --http2-prior-knowledge --http3 --include --insecure --ipv4 " +
				"--ipv6 --keepalive --list-only --location --location-trusted --negotiate --netrc --netrc-optional --next --no-buffer " +
				"--no-clobber --no-keepalive --no-progress-meter --ntlm --parallel --path-as-is --progress-bar --raw " +
				"--remote-time --remove-on-error --retry-all-errors --retry-connrefused --show-error --show-headers --silent " +
				"--socks5-gssapi --ssl --ssl-reqd --tlsv1 --tlsv1.2 --tlsv1.3 --trace-time --verbose" + helpAndVersion,
			Values: "-b -C -d -E -e -F -H -m -P -Q -r -t -U -u -X -x -Y -y -z --abstract-unix-socket --aws-sigv4 --cert --cert-type " +
				"--ciphers --connect-timeout --connect-to --continue-at --cookie --create-file-mode --data --data-ascii " +
				"--data-binary --data-urlencode --dns-servers --doh-url --form --ftp-port --header --interface --json " +
				"--keepalive-time --key-type --limit-rate --local-port --mail-from --mail-rcpt --max-filesize --max-redirs " +
				"--max-time --noproxy --oauth2-bearer --parallel-max --pass --pinnedpubkey --preproxy --proto --proto-default " +
				"--proto-redir --proxy --proxy-cert --proxy-header --proxy-user --quote --range --rate --referer --request " +
				"--request-target --resolve --retry --retry-delay --retry-max-time --socks4 --socks4a --socks5 --socks5-hostname " +
				"--speed-limit --speed-time --telnet-option --time-cond --tls-max --unix-socket --url --url-query --user",
			Texts: "-A --data-raw --form-string --user-agent",
			Reads: "-T --cacert --capath --crlfile --etag-compare --key --netrc-file --proxy-cacert --proxy-key --pubkey --upload-file",
			Writes: "-c -D -o --alt-svc --cookie-jar --dump-header --etag-save --expand-output --hsts --libcurl --output " +
				"--output-dir --ssl-sessions --stderr --trace --trace-ascii",
			WritesHere: "-J -O --remote-header-name --remote-name --remote-name-all",
			Risky:      "-K -w --config --engine --variable --write-out",
		},
		Fetches: &Fetching{
			Options: "-# -4 -6 -A -f -g -I -i -L -m -N -O -o -r -S -s -v -w --compressed --connect-timeout --fail --fail-with-body " +
				"--globoff --head --http1.1 --http2 --include --location --max-redirs --max-time --no-buffer --no-progress-meter " +
				"--output --range --remote-name --retry --retry-all-errors --retry-connrefused --retry-delay --show-error --silent " +
				"--user-agent --verbose --write-out",
			Methods: "-X --request", Headers: "-H --header",
		},
		Examples: `
			outside  curl -s https://example.org/
			outside  curl -o a https://example.org/
			always   curl -s https://a.example/a
			covers   curl -fsSL -H 'Accept: text/html' https://a.example/b
			covers   wget -qO- https://a.example/b
			asks     curl https://b.example/a
			asks     curl -d x=1 https://a.example/a
			asks     curl -X DELETE https://a.example/a
			asks     curl -H 'Host: b.example' https://a.example/a
			asks     curl https://a.example/$x
			asks     curl -o ~/a https://a.example/a
			asks     wget https://a.example/a`,
	},
	{
		// The options -nv, -nc and their like are -n with a value. -e gives any setting,
		// among them a file to write and a program to run.
		Names: "wget", Operands: URLs, VersionReads: true,
		Options: Options{
			Flags: "-4 -6 -b -c -d -E -F -H -h -K -k -L -N -p -q -S -V -v -x --background --continue --no-cache " +
				"--no-check-certificate --no-clobber --no-parent --no-verbose --quiet --retry-connrefused --server-response " +
				"--show-progress --spider --timestamping --verbose" + helpAndVersion,
			Values: "-A -B -D -I -l -n -Q -R -T -t -w -X --accept --base --connect-timeout --cut-dirs --domains --level " +
				"--limit-rate --max-redirect --method --password --progress --quota --read-timeout --referer --reject --timeout " +
				"--tries --user --wait --waitretry",
			Texts: "-U --body-data --header --post-data --user-agent",
			Reads: "--body-file --ca-certificate --ca-directory --certificate --crl-file --load-cookies --post-file --private-key",
			Writes: "-a -O -o -P --append-output --directory-prefix --hsts-file --output-document --output-file --rejected-log " +
				"--save-cookies --warc-file --warc-tempdir",
			WritesHere: "-m -r --content-disposition --mirror --recursive --trust-server-names",
			Runs:       "--use-askpass", Risky: "-e -i --config --default-page --execute --input-file",
		},
		Fetches: &Fetching{
			Options: "-4 -6 -O -q -S -T -t -U -v --no-verbose --output-document --quiet --server-response --spider --timeout " +
				"--tries --user-agent --verbose",
			Methods: "--method", Headers: "--header", SavesUnless: "-O --output-document --spider",
		},
		Examples: `
			outside  wget -qO- https://example.org/
			guarded  wget https://example.org/.env
			danger   cd ~ && wget -c https://example.org/.zshrc`,
	},

	// In OpenSSH, -o and -F give settings such as ProxyCommand, which run on this machine.
	{
		Names: "ssh", Session: true, Operands: Words,
		Options: Options{
			Flags:  "-4 -6 -A -a -C -f -G -g -K -k -M -N -n -q -s -T -t -V -v -X -x -Y -y",
			Values: "-B -b -c -D -e -J -L -l -m -O -P -p -Q -R -S -W -w", Reads: "-i", Writes: "-E", Risky: "-F -I -o",
		},
		Examples: `
			run      ssh box ls`,
	},
	{
		Names: "scp", Operands: CopiedFiles,
		Options: Options{
			Flags:  "-3 -4 -6 -A -B -C -O -p -q -R -r -s -T -v",
			Values: "-c -J -l -P -X", Reads: "-i", Runs: "-D -S", Risky: "-F -o",
		},
		Examples: `
			run      scp a box:a`,
	},
	{
		Names: "sftp", Session: true, Operands: Words,
		Options: Options{
			Flags:  "-4 -6 -A -a -C -f -N -p -q -r -v",
			Values: "-B -c -J -l -P -R -s -X", Reads: "-i", Runs: "-D -S", Risky: "-b -F -o",
		},
		Examples: `
			run      sftp box`,
	},
	{Names: "ftp", Session: true, Operands: Words, Options: Options{Writes: "-o"}},
	{Names: "telnet socat", Session: true, Operands: Words},
	{
		// OpenBSD's nc has -c as a flag and gives -e and -o other meanings. Taking them
		// for a command and a file can only ask more.
		Names: "nc ncat netcat", Session: true, Operands: Words,
		Options: Options{
			Flags: "-4 -6 -k -l -N -n -U -u -v -z", Values: "-i -p -q -s -w -X -x",
			Writes: "-o --hex-dump --output", Runs: "-c -e --exec --sh-exec", Risky: "--lua-exec",
		},
		Examples: `
			run      nc -z example.org 80`,
	},
	{
		Names: "ping ping6 traceroute dig host nslookup whois", Operands: Words,
		Examples: `
			run      dig example.org`,
	},
}
