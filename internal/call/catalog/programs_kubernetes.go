package catalog

const (
	// kubectlSelectors pick the objects that a subcommand is about.
	kubectlSelectors = "-l --selector --field-selector"
	// kubectlPrinting are the flags of every subcommand that prints a table of objects.
	kubectlPrinting = "-A --all-namespaces --no-headers --show-managed-fields --allow-missing-template-keys"

	// helmSettings give a chart its values.
	helmSettings = "--set --set-string --set-json --set-literal"
)

// kubernetesPrograms are kubectl and helm. A kubeconfig can name a program that fetches
// credentials, and another server would be sent them, so those options are Risky. The
// namespace and the context are not Skipped, or an allow for one would cover them all.
var kubernetesPrograms = []Program{
	{
		Names: "kubectl", Help: true, Effect: Reads, Syntax: NoAbbreviations, ColonPaths: true, DenySubcommand: true, Inherited: true,
		// A template may be a local file, which is then printed.
		UnsafeValues: []UnsafeValue{{Of: "-o --output", Pattern: `^(?i)[a-z-]*file`}},
		ShortValue:   DropsEquals,
		Order:        OptionsAnywhere,
		Options: Options{
			Flags:  "-h --help --disable-compression --match-server-version --warnings-as-errors",
			Values: "-n -v --namespace --context --cluster --request-timeout --log-flush-frequency --v --vmodule",
			Risky: "-s --server --kubeconfig --kuberc --user --username --password --token --as --as-group --as-uid " +
				"--certificate-authority --client-certificate --client-key --tls-server-name --profile",
			RiskyFlags: "--insecure-skip-tls-verify",
			// kubectl reads "_" in an option's name as "-".
			Writes: "--cache-dir --cache_dir --profile-output --profile_output",
		},
		Examples: `
			run      kubectl some-plugin
			run      kubectl get ns -o go-template-file=/etc/passwd
			run      kubectl get -f a.yaml,/etc/passwd`,
		Subcommands: kubectlSubcommands,
	},
	{
		Names: "helm", Help: true, Effect: Reads, Syntax: NoAbbreviations, DenySubcommand: true, Inherited: true, Order: OptionsAnywhere,
		ShortValue: DropsEquals,
		Options: Options{
			Flags:  "-h --help --debug",
			Values: "-n --namespace --kube-context --burst-limit --qps --color --colour",
			Risky: "--kubeconfig --kube-apiserver --kube-token --kube-as-user --kube-as-group --kube-ca-file " +
				"--kube-tls-server-name --registry-config --repository-config",
			RiskyFlags: "--kube-insecure-skip-tls-verify", Writes: "--repository-cache --content-cache",
		},
		Subcommands: helmSubcommands,
	},
}

var kubectlSubcommands = []Program{
	{
		// --raw reaches any path, also through a proxy into a pod. A kustomization can fetch others with git.
		Names: "get describe", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		UnsafeValues: []UnsafeValue{{Of: "-f --filename", Pattern: `,|://`}},
		Options: Options{
			Flags: kubectlPrinting + " -R -w --recursive --watch --watch-only --output-watch-events --ignore-not-found " +
				"--server-print --show-kind --show-labels --show-events",
			Values: "-L -o --label-columns --output --chunk-size --subresource --template", Texts: kubectlSelectors + " --sort-by",
			Reads: "-f --filename", Risky: "-k --kustomize --raw",
		},
		Dangers: []Danger{{Reason: printsServiceSecrets, Operands: "secret secrets secret/* secrets/* secret.* secrets.* secret,* secrets,* *,secret*", Guards: true}},
		Examples: `
			outside  kubectl get pods -n shop -o wide
			outside  kubectl -n shop get pods -l app=web
			outside  kubectl get pods -ojson --watch=false
			outside  kubectl describe pod web
			run      kubectl get pods --kubeconfig ./x
			run      kubectl --kubeconfig=./x get pods
			run      kubectl get pods -shttps://other.example
			run      kubectl get pods --as admin
			run      kubectl get --raw /api
			run      kubectl get -k overlay
			guarded  kubectl get secret db -o yaml
			guarded  kubectl get pods,Secrets -A`,
	},
	{
		Names: "logs", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags:  "-f -p --follow --previous --all-containers --all-pods --ignore-errors --prefix --timestamps",
			Values: "-c --container --limit-bytes --max-log-requests --pod-running-timeout --since --since-time --tail",
			Texts:  "-l --selector",
		},
		Examples: `
			outside  kubectl logs -f web -c app --tail=50`,
	},
	{
		Names: "events", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: kubectlPrinting + " -w --watch", Values: "-o --output --chunk-size --for --types --template"},
		Examples: `
			outside  kubectl events -A`,
	},
	{
		Names: "top", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags: "-A --all-namespaces --containers --no-headers --show-capacity --sum", Texts: kubectlSelectors + " --sort-by",
		},
		Examples: `
			outside  kubectl top pod`,
	},
	{
		Names: "wait", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags: "-A -R --all --all-namespaces --recursive", Values: "-o --output --timeout",
			Texts: kubectlSelectors + " --for", Reads: "-f --filename",
		},
		Examples: `
			outside  kubectl wait --for=condition=Ready pod/web`,
	},
	{
		Names: "explain api-resources api-versions version", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags:  "--recursive --cached --namespaced --no-headers --client",
			Values: "-o --output --api-version --api-group --categories --sort-by --verbs",
		},
		Examples: `
			outside  kubectl explain pod.spec
			outside  kubectl api-resources
			outside  kubectl version --client`,
	},
	{
		Names: "cluster-info", Effect: Reads, Service: true, Operands: NoOperands,
		Examples: `
			outside  kubectl cluster-info`,
		Subcommands: []Program{
			{
				Names: "dump", Options: Options{Writes: "--output-directory"},
				Examples: `
					run      kubectl cluster-info dump`,
			},
		},
	},
	{
		Names: "auth",
		Subcommands: []Program{
			{
				Names: "can-i whoami", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
				Options: Options{Flags: "-A -q --all-namespaces --quiet --list --no-headers", Values: "-o --output --subresource"},
				Examples: `
					outside  kubectl auth can-i get pods`,
			},
			{Names: "reconcile", Operands: Words},
		},
	},
	{
		Names: "config",
		Subcommands: []Program{
			{
				Names: "current-context get-contexts get-clusters get-users", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
				Options: Options{Flags: "--no-headers", Values: "-o --output"},
				Examples: `
					outside  kubectl config current-context`,
			},
			// view can print credentials.
			{
				Names: "view use-context use set unset set-context set-cluster set-credentials rename-context delete-context " +
					"delete-cluster delete-user",
				Operands: Words,
				Dangers:  []Danger{{Reason: printsServiceSecrets, Options: "--flatten --raw", Guards: true}},
				Examples: `
					run      kubectl config view --raw
					run      kubectl config use-context prod
					guarded  kubectl config view --raw`,
			},
		},
	},
	{
		Names: "rollout",
		Subcommands: []Program{
			{
				Names: "status history", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
				Options: Options{
					Flags: "-R -w --recursive --watch", Values: "-o --output --revision --timeout", Texts: "-l --selector",
					Reads: "-f --filename", Risky: "-k --kustomize",
				},
				Examples: `
					outside  kubectl rollout status deploy/web`,
			},
			{
				Names: "restart undo pause resume", Operands: Words,
				Examples: `
					run      kubectl rollout restart deploy/web`,
			},
		},
	},
	{Names: "kustomize", Operands: ReadFiles, Options: Options{Writes: "-o --output", Runs: "--helm-command"}},
	{
		Names: "exec run debug attach", Operands: Words, Open: true,
		Examples: `
			run      kubectl exec web -- ls`,
	},
	{Names: "cp", Operands: CopiedFiles, Open: true, Options: Options{Values: "-c --container --retries"}},
	// A manifest can run any image, and replace any object.
	{
		Names: "apply create replace delete diff patch edit", Operands: Words, Options: Options{Reads: "-f --filename"},
		Examples: `
			run      kubectl -n get delete pod web
			run      kubectl apply -f a.yml`,
	},
	{Names: "set label annotate scale autoscale expose cordon uncordon drain taint certificate port-forward proxy", Operands: Words},
}

var helmSubcommands = []Program{
	{
		Names: "list ls", Effect: Reads, Service: true, Operands: NoOperands, Keep: KeepName,
		Options: Options{
			Flags: "-a -A -d -q -r --all --all-namespaces --date --short --reverse --no-headers --deployed --failed --pending " +
				"--superseded --uninstalled --uninstalling",
			Values: "-m -o --max --output --offset --time-format", Texts: "-f -l --filter --selector",
		},
		Examples: `
			outside  helm list -A
			run      helm list --kubeconfig ./x
			run      helm list --kube-apiserver=https://other.example`,
	},
	{
		Names: "status history hist", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "-a --all", Values: "-o --output --revision --max"},
		Examples: `
			outside  helm status web -n shop
			outside  helm history web
			run      helm get values web`,
	},
	{
		Names: "search", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags: "-l -r --versions --regexp --devel --fail-on-no-result", Values: "-o --output --version --max-col-width",
		},
		Examples: `
			outside  helm search repo nginx`,
	},
	{
		Names: "version", Effect: Reads, Operands: NoOperands, Keep: KeepName, Options: Options{Flags: "--short", Texts: "--template"},
		Examples: `
			read     helm version --short`,
	},
	// show downloads a chart into the cache.
	getsSecret("get", "helm get values shop"),
	{Names: "show inspect", Operands: Words, Keep: KeepName},
	{
		Names: "lint template", Operands: Words, Keep: KeepName,
		Options: Options{
			Values: "-s --show-only --version --kube-version --set-file", Texts: helmSettings,
			Reads: "-f --values", Writes: "--output-dir", Runs: "--post-renderer",
		},
		Examples: `
			run      helm template . --post-renderer ./x`,
	},
	{
		Names: "install upgrade", Operands: Words,
		Options: Options{Values: "--version --timeout --set-file", Texts: helmSettings, Reads: "-f --values", Runs: "--post-renderer"},
		Examples: `
			run      helm upgrade --install web .`,
	},
	{Names: "package pull fetch", Operands: Words, Options: Options{Writes: "-d --destination --untardir"}},
	{
		Names: "repo",
		Subcommands: []Program{
			{
				Names: "list ls", Effect: Reads, Service: true, Operands: NoOperands, Keep: KeepName,
				Options: Options{Flags: "--no-headers", Values: "-o --output"},
				Examples: `
					outside  helm repo list`,
			},
			{Names: "update up", Operands: Words, Keep: KeepName},
			{
				Names: "add remove rm index", Operands: Words,
				Examples: `
					run      helm repo add acme https://charts.example`,
			},
		},
	},
	{
		Names:       "dependency dep dependencies",
		Subcommands: []Program{{Names: "list ls build update up", Operands: Words, Keep: KeepName}},
	},
	{Names: "plugin", Subcommands: []Program{{Names: "list install update uninstall", Operands: Words}}},
	{
		Names: "uninstall delete del un rollback test create push registry", Operands: Words,
		Examples: `
			run      helm uninstall web`,
	},
}
