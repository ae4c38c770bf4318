package catalog

import "slices"

// gcloudPrograms is the command of Google Cloud.
var gcloudPrograms = []Program{
	{
		// The project is not Skipped, or an allow for one would cover them all. The Risky
		// options act as somebody else, bring in more options, or log requests with their tokens.
		Names: "gcloud", Syntax: NoAbbreviations, Order: OptionsAnywhere, ShortValue: DropsEquals, VersionReads: true,
		DenySubcommand: true, Inherited: true,
		Options: Options{
			Flags: "-q --quiet", Values: "--billing-project --project --verbosity", Texts: "--flatten --format",
			Risky:      "--access-token-file --account --configuration --flags-file --impersonate-service-account",
			RiskyFlags: "--log-http", Skipped: "-q --quiet --verbosity",
		},
		Examples: `
			run      gcloud projects list --log-http
			run      gcloud projects list --flags-file=more.yaml
			danger   gcloud beta projects delete app`,
		Subcommands: slices.Concat(gcloudGroups, []Program{{Names: "alpha beta", Subcommands: gcloudGroups}}),
	},
}

// These subcommands are the same in many groups.
var (
	gcloudListOptions = Options{
		Flags:  "--global --uri",
		Values: "--cluster --instance --limit --location --page-size --region --regions --repository --service --sort-by --zone --zones",
		Texts:  "--filter",
	}
	gcloudList     = Program{Names: "list", Effect: Reads, Service: true, Operands: Words, Options: gcloudListOptions}
	gcloudDescribe = Program{Names: "describe get-iam-policy", Effect: Reads, Service: true, Operands: Words, Options: gcloudListOptions}
	gcloudDelete   = Program{
		Names: "delete", Operands: Words, Dangers: []Danger{{Reason: deletesCloudData}},
		Examples: `
			danger   gcloud projects delete app
			danger   gcloud compute instances delete web --zone europe-west1-b
			danger   gcloud container clusters delete app --quiet
			danger   gcloud sql instances delete app
			danger   gcloud storage buckets delete gs://bucket`,
	}
)

var gcloudGroups = []Program{
	{
		Names: "projects", Subcommands: []Program{gcloudList, gcloudDescribe, gcloudDelete},
		Examples: `
			outside  gcloud projects list --format=json
			always   gcloud projects describe app
			covers   gcloud projects describe other
			asks     gcloud projects create other`,
	},
	{
		Names: "auth services secrets",
		Subcommands: []Program{
			gcloudList, getsSecret("print-*", "gcloud auth print-access-token"),
			{Names: "application-default versions", Subcommands: []Program{getsSecret("access print-*", "gcloud secrets versions access latest")}},
		},
		Examples: `
			outside  gcloud auth list
			run      gcloud auth print-access-token
			run      gcloud auth describe ann@example.org
			run      gcloud secrets versions access latest --secret app`,
	},
	{
		Names: "config",
		Subcommands: []Program{
			// The whole list may hold the password of a proxy.
			{Names: "get get-value", Effect: Reads, Service: true, Operands: Words, UnsafeValues: []UnsafeValue{{Pattern: `password|token`}}},
			{Names: "configurations", Subcommands: []Program{gcloudList}},
		},
		Examples: `
			outside  gcloud config get-value project
			run      gcloud config config-helper`,
	},
	{
		Names: "compute",
		Subcommands: []Program{
			{Names: "instances disks", Subcommands: []Program{gcloudList, gcloudDescribe, gcloudDelete}},
			{Names: "addresses firewall-rules images machine-types networks regions zones", Subcommands: []Program{gcloudList, gcloudDescribe}},
			{Names: "ssh", Operands: Words, Session: true, Open: true},
			{Names: "scp", Operands: CopiedFiles, Open: true, Options: Options{Flags: "--recurse", Values: "--zone"}},
		},
		Examples: `
			outside  gcloud compute instances list --filter 'status=RUNNING' --project app
			run      gcloud compute ssh web`,
	},
	{
		// The description of a cluster can hold its client key.
		Names: "container", Subcommands: []Program{{Names: "clusters node-pools", Subcommands: []Program{gcloudList, gcloudDelete}}},
		Examples: `
			run      gcloud container clusters get-credentials app`,
	},
	{Names: "sql", Subcommands: []Program{{Names: "instances databases", Subcommands: []Program{gcloudList, gcloudDescribe, gcloudDelete}}}},
	{Names: "iam", Subcommands: []Program{{Names: "roles service-accounts", Subcommands: []Program{gcloudList, gcloudDescribe}}}},
	{
		Names: "logging",
		Subcommands: []Program{
			{Names: "read", Effect: Reads, Service: true, Operands: Words, Options: Options{Values: "--freshness --limit --order"}},
		},
		Examples: `
			outside  gcloud logging read 'severity>=ERROR' --limit 20`,
	},
	{
		Names: "storage",
		Subcommands: []Program{
			{
				Names: "ls du", Effect: Reads, Service: true, Operands: Words,
				Options: Options{Flags: "-a -L -l -R -r -s --all-versions --full --long --readable-sizes --recursive --summarize"},
				Examples: `
					outside  gcloud storage ls -l gs://bucket`,
			},
			{Names: "buckets", Subcommands: []Program{gcloudList, gcloudDescribe, gcloudDelete}},
			{
				Names: "cp", Operands: CopiedFiles,
				Options: Options{Flags: "-n -R -r --no-clobber --recursive", Writes: "-L --manifest-path", Recursive: "-R -r --recursive"},
				Examples: `
					danger   gcloud storage cp gs://bucket/a .git/config`,
			},
			{Names: "mv", Operands: MovedFiles, Options: Options{Flags: "-n --no-clobber", Writes: "-L --manifest-path"}},
			{
				Names: "rsync", Operands: CopiedFiles,
				Options: Options{
					Flags: "-R -r --dry-run --recursive", Texts: "-x --exclude", RiskyFlags: "--delete-unmatched-destination-objects",
				},
				Dangers: []Danger{{Options: "--delete-unmatched-destination-objects", Reason: deletesWhatSourceLacks, Unless: "--dry-run"}},
				Examples: `
					danger   gcloud storage rsync build gs://bucket -r --delete-unmatched-destination-objects`,
			},
			{
				// Given a bucket, -r deletes the bucket too.
				Names: "rm", Operands: Words,
				Dangers: []Danger{
					{Options: "-I -R -r --read-paths-from-stdin --recursive", Reason: deletesCloudData},
				},
				Examples: `
					run      gcloud storage rm gs://bucket/a
					danger   gcloud storage rm -r gs://bucket`,
			},
		},
	},
}
