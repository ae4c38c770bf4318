package catalog

var deletesCloudData = Reason{
	Note: "this deletes data or resources in the cloud, which cannot be brought back", Hint: "delete them one by one, or leave it to the human",
}

const (
	// awsSurveys only report. Those among them that print a secret have an entry of their own.
	awsSurveys = "describe-* list-*"

	awsTransferFlags = "--dryrun --follow-symlinks --no-follow-symlinks --no-progress --only-show-errors --quiet --recursive"
	awsTransferTexts = "--cache-control --content-type --exclude --include --metadata --page-size --source-region --sse --storage-class"
)

// awsPrograms is the command of Amazon Web Services.
var awsPrograms = []Program{
	{
		// The profile and the region are not Skipped, or an allow for one would cover them all.
		// Another endpoint would be sent the credentials, and --debug prints them.
		Names: "aws", Order: OptionsAnywhere, VersionReads: true, DenySubcommand: true, Inherited: true,
		Options: Options{
			Flags:  "--no-cli-pager --no-paginate --no-sign-request",
			Values: "--cli-connect-timeout --cli-read-timeout --color --output --profile --region", Texts: "--query",
			Risky: "--ca-bundle --endpoint-url", RiskyFlags: "--cli-auto-prompt --debug --no-verify-ssl", Skipped: "--no-cli-pager",
		},
		// Any value may be loaded from a file, and in version 1 from a URL.
		UnsafeValues: []UnsafeValue{{Pattern: `fileb?://|(^|^--[\w-]+=)https?://`}},
		Examples: `
			read     aws --version
			run      aws --endpoint-url http://other.example sts get-caller-identity
			run      aws sts get-caller-identity --debug
			run      aws ec2 describe-instances --endpoint other.example
			run      aws ec2 describe-instances --filters file:///etc/passwd
			run      aws some-service list-things`,
		Subcommands: []Program{
			{Names: "s3", Subcommands: awsStorageSubcommands},
			{
				Names: "s3api",
				Subcommands: []Program{
					{Names: "list-* head-* get-bucket-*", Effect: Reads, Service: true, AnyOption: true, Operands: Words},
					{
						Names: "get-object", Operands: EditedFiles, Options: Options{Values: "--bucket --key --range --version-id"},
						Examples: `
							danger   aws s3api get-object --bucket b --key k .git/config`,
					},
					{Names: "put-object", Operands: Words, Options: Options{Values: "--bucket --key", Reads: "--body"}},
					{
						Names: "delete-bucket delete-objects", Operands: Words, Dangers: []Danger{{Reason: deletesCloudData}},
						Examples: `
							danger   aws s3api delete-bucket --bucket b`,
					},
				},
			},
			{
				Names: "sts", Subcommands: []Program{{Names: "get-caller-identity", Effect: Reads, Service: true, Operands: NoOperands},
					getsSecret("assume-role* get-federation-token get-session-token", "aws sts get-session-token")},
				Examples: `
					outside  aws --profile dev sts get-caller-identity
					run      aws sts get-session-token
					run      aws sts assume-role --role-arn a --role-session-name b`,
			},
			{
				Names: "configure", Subcommands: []Program{{Names: "list list-profiles", Effect: Reads, Service: true, Operands: NoOperands},
					getsSecret("export-credentials get", "aws configure export-credentials")},
				Examples: `
					outside  aws configure list
					run      aws configure get aws_secret_access_key
					run      aws configure export-credentials`,
			},
			{Names: "ssm", Subcommands: []Program{getsSecret("get-parameter*", "aws ssm get-parameter --name app --with-decryption")}},
			{
				Names: "ec2 autoscaling",
				Subcommands: []Program{
					{Names: "describe-*", Effect: Reads, Service: true, AnyOption: true, Operands: Words},
					{
						// These print start-up scripts or keys.
						Names: "describe-instance-attribute describe-launch-configurations describe-launch-template-versions " +
							"describe-spot-fleet-requests describe-spot-instance-requests describe-verified-access-trust-providers " +
							"describe-vpn-connections",
						Operands: Words,
					},
					{
						Names: "terminate-instances delete-volume", Operands: Words,
						Dangers: []Danger{{Reason: deletesCloudData}},
						Examples: `
							danger   aws ec2 terminate-instances --instance-ids i-1`,
					},
				},
				Examples: `
					outside  aws ec2 describe-instances --filters Name=tag:env,Values=dev --query 'Reservations[].Instances[]'
					run      aws ec2 describe-vpn-connections
					run      aws ec2 get-password-data --instance-id i-1
					always   aws ec2 describe-instances
					covers   aws ec2 describe-instances --instance-ids i-1
					asks     aws ec2 stop-instances --instance-ids i-1`,
			},
			{
				Names: "cloudformation dynamodb ecr eks rds",
				Subcommands: []Program{
					{Names: awsSurveys, Effect: Reads, Service: true, AnyOption: true, Operands: Words},
					{
						Names: "deploy package", Operands: Words,
						Options: Options{Reads: "--template-file", Writes: "--output-template-file"},
					},
					{Names: "update-kubeconfig", Operands: Words, Options: Options{Writes: "--kubeconfig"}},
					{
						Names:    "delete-cluster delete-db-cluster delete-db-instance delete-repository delete-stack delete-table",
						Operands: Words, Dangers: []Danger{{Reason: deletesCloudData}},
						Examples: `
							danger   aws cloudformation delete-stack --stack-name app
							danger   aws --region eu-west-1 rds delete-db-instance --db-instance-identifier app`,
					},
				},
				Examples: `
					outside  aws cloudformation describe-stack-events --stack-name app
					run      aws ecr get-login-password
					run      aws eks get-token --cluster-name app`,
			},
			{
				Names: "cloudwatch elbv2 iam kms logs route53 secretsmanager sns sqs",
				Subcommands: []Program{
					getsSecret("batch-get-secret-value create-access-key decrypt get-secret-value", "aws secretsmanager get-secret-value"),
					{
						Names:  awsSurveys + " filter-log-events get-log-events get-metric-* get-policy* get-role* get-user* tail",
						Effect: Reads, Service: true, AnyOption: true, Operands: Words,
					},
				},
				Examples: `
					outside  aws logs tail /aws/lambda/app --since 1h
					outside  aws secretsmanager list-secrets
					run      aws secretsmanager get-secret-value --secret-id app
					run      aws iam create-access-key
					run      aws ssm get-parameter --name app --with-decryption`,
			},
			{
				// A task's description holds its environment, as does even the list of Lambda's functions.
				Names: "ecs",
				Subcommands: []Program{
					{Names: "list-* describe-clusters describe-services", Effect: Reads, Service: true, AnyOption: true, Operands: Words},
					{Names: "execute-command", Operands: Words, Open: true},
				},
				Examples: `
					outside  aws ecs list-services --cluster app
					run      aws ecs describe-task-definition --task-definition app
					run      aws lambda list-functions`,
			},
		},
	},
}

var awsStorageSubcommands = []Program{
	{
		Names: "ls", Effect: Reads, Service: true, Operands: Words,
		Options: Options{Flags: "--human-readable --recursive --summarize", Values: "--page-size"},
		Examples: `
			outside  aws s3 ls s3://bucket/logs/ --recursive
			run      aws s3 presign s3://bucket/a`,
	},
	{
		Names: "cp", Operands: CopiedFiles, Options: Options{Flags: awsTransferFlags, Texts: awsTransferTexts, Risky: "--acl --grants"},
		Examples: `
			run      aws s3 cp a.txt s3://bucket/
			danger   aws s3 cp s3://bucket/a .git/hooks/pre-commit`,
	},
	{Names: "mv", Operands: MovedFiles, Options: Options{Flags: awsTransferFlags, Texts: awsTransferTexts, Risky: "--acl --grants"}},
	{
		Names: "sync", Operands: CopiedFiles,
		Options: Options{
			Flags: awsTransferFlags + " --exact-timestamps --size-only", Texts: awsTransferTexts,
			Risky: "--acl --grants", RiskyFlags: "--delete",
		},
		Dangers: []Danger{{Options: "--delete", Unless: "--dryrun", Reason: deletesWhatSourceLacks}},
		Examples: `
			run      aws s3 sync build s3://bucket --delete --dryrun
			danger   aws s3 sync build s3://bucket --delete`,
	},
	{
		Names: "rm", Operands: Words, Options: Options{Flags: awsTransferFlags, Texts: awsTransferTexts},
		Dangers: []Danger{{Options: "--recursive", Unless: "--dryrun", Reason: deletesCloudData}},
		Examples: `
			run      aws s3 rm s3://bucket/a
			danger   aws s3 rm s3://bucket --recursive
			danger   aws --profile prod s3 rm --rec s3://bucket`,
	},
	{
		// Without --force it removes only an empty bucket.
		Names: "rb", Operands: Words, Dangers: []Danger{{Options: "--force", Reason: deletesCloudData}},
		Examples: `
			danger   aws s3 rb s3://bucket --force`,
	},
}

var deletesWhatSourceLacks = Reason{Note: "this deletes whatever the source lacks from the destination", Hint: "use a dry run, or copy without deleting"}
