package catalog

var (
	changesUser = []Danger{{Reason: Reason{Note: "this runs with another user's privileges", Hint: "do it as this user if you can"}}}
	writesDisks = []Danger{{Reason: Reason{Note: "this can overwrite a disk", Hint: "use a tool that works on ordinary files"}}}

	changesOwnGrants = Reason{
		Deny: true, Note: "agents may not change their own grants", Hint: "ask the human for the permission that you need",
	}
)

// privilegedPrograms change the user, the machine or the book, so the floor stops nearly any use.
var privilegedPrograms = []Program{
	{
		Names: "su pkexec run0", Dangers: changesUser, Session: true,
		Examples: `
			danger   su root`,
	},
	{
		Names: "dd wipefs", Dangers: writesDisks,
		Examples: `
			danger   dd if=a of=/dev/sda`,
	},
	{
		Names: "mkfs", Versioned: true, Dangers: writesDisks,
		Examples: `
			danger   mkfs.ext4 /dev/sda1`,
	},
	{
		Names:   "shutdown reboot halt poweroff",
		Dangers: []Danger{{Reason: Reason{Note: "this stops the machine", Hint: "leave that to the human"}}},
		Examples: `
			danger   reboot`,
	},

	{
		// Any subcommand that is not listed may change a book or the hooks.
		Names: "grantbook", Syntax: SingleDash, Options: Options{Flags: "-h -help -version"},
		Dangers: []Danger{{Reason: changesOwnGrants, Operands: "*"}},
		Examples: `
			deny     grantbook add rules.jsonc
			deny     grantbook open --json
			deny     grantbook stop`,
		Subcommands: []Program{
			{Names: "check why list log status import help version completion"},
			// A simulated fleet keeps its answers only if it is given a book.
			{
				Names: "fleet", Dangers: []Danger{{Reason: changesOwnGrants, Options: "-book --book"}},
				Examples: `
					deny     grantbook fleet --book book.jsonl`,
			},
		},
	},
}
