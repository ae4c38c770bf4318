package catalog

import "slices"

// dockerPrograms are Docker and Podman. What "run" starts in a new container is remembered
// with every word, since the options say what the container can reach.
var dockerPrograms = []Program{
	{
		// The Risky options choose another engine, or the folder that plugins are run from.
		Names: "docker", Help: true, Effect: Reads, Syntax: NoAbbreviations, ColonPaths: true, DenySubcommand: true, Order: OptionsAnywhere,
		ShortValue: DropsEquals,
		Options: Options{
			Flags: "-D -v --debug --tls --tlsverify" + helpAndVersion, Values: "-l --log-level",
			Reads: "--tlscacert --tlscert --tlskey", Risky: "-c -H --context --host --config", Skipped: "-D -l --debug --log-level",
		},
		Examples: `
			read     docker --version`,
		Subcommands: dockerSubcommands,
	},
	{
		// Podman also takes its own options after a subcommand, and some of them name programs.
		Names: "podman", Effect: Reads, Syntax: NoAbbreviations, ColonPaths: true, Inherited: true, Order: OptionsAnywhere,
		ShortValue: DropsEquals,
		Options: Options{
			Flags: helpAndVersion, Values: "--log-level", RiskyFlags: "--remote",
			Risky: "--connection --url --identity --ssh --module --root --runroot --tmpdir --volumepath --storage-driver " +
				"--storage-opt --hooks-dir --runtime-flag --network-config-dir --events-backend",
			Runs: "--conmon --runtime --network-cmd-path", Writes: "--out --cpu-profile --memory-profile",
		},
		Subcommands: dockerSubcommands,
	},
	{
		Names: "docker-compose podman-compose", Effect: Reads, Syntax: NoAbbreviations, ColonPaths: true, Order: OptionsAnywhere,
		ShortValue: DropsEquals,
		Options:    composeOptions, Subcommands: composeSubcommands,
	},
}

// The options of subcommands that have two spellings, as "docker ps" is "docker container ls".
// Here and in logs -n is Attached, because in Podman it can be a flag.
var (
	dockerListOptions = Options{
		Flags:  "-a -l -q -s --all --latest --quiet --size --no-trunc --digests --tree --help",
		Values: "-n --last", Texts: "-f --filter --format", Attached: "-n",
	}
	dockerInspectOptions = Options{Flags: "-s -v --size --verbose --help", Values: "--type --platform", Texts: "-f --format"}
	dockerCreateOptions  = Options{
		Values: "-e -p -u -v -w --env --publish --user --volume --workdir --mount --name --network --entrypoint",
		Reads:  "--env-file --label-file", Writes: "--cidfile",
	}
)

// dockerBuild is remembered by name, since a build runs in a sandbox. The Risky options open
// that sandbox, publish the image, or write to a place inside their value: -o type=local,dest=DIR.
var dockerBuild = Program{
	Names: "build", Operands: ReadFiles, Keep: KeepName,
	Options: Options{
		Flags: "-q --quiet --no-cache --pull --rm --force-rm --load --check",
		Values: "-m -t --memory --tag --target --platform --progress --label --annotation --cache-from --no-cache-filter " +
			"--shm-size --ulimit --add-host",
		Texts: "--build-arg", Reads: "-f --file", Writes: "--iidfile --metadata-file --logfile",
		Risky: "-o -v --output --cache-to --secret --ssh --allow --network --build-context --builder --volume --device " +
			"--cap-add --security-opt --pid --ipc --userns",
		RiskyFlags: "--push",
	},
	Examples: `
		run      docker build -t app .`,
}

// dockerContainerSubcommands can follow both "docker" and "docker container".
var dockerContainerSubcommands = []Program{
	{
		Names: "ps", Effect: Reads, Service: true, Operands: Words, Keep: KeepName, Options: dockerListOptions,
		Examples: `
			outside  docker ps -a --format '{{.Names}}'
			outside  podman ps -a
			run      docker -H ssh://other.example ps
			run      docker --config ./x ps
			run      podman ps --runtime ./x
			run      podman --conmon=./x ps`,
	},
	{
		Names: "inspect", Effect: Reads, Service: true, Operands: Words, Keep: KeepName, Options: dockerInspectOptions,
		Examples: `
			outside  docker inspect -f '{{.State}}' web`,
	},
	{
		Names: "logs", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "-f -t --follow --timestamps --details --help", Values: "-n --tail --since --until", Attached: "-n"},
		Examples: `
			outside  docker logs -f --tail 50 web
			outside  docker logs -n 50 web`,
	},
	{
		Names: "stats", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "-a --all --no-stream --no-trunc", Texts: "--format"},
		Examples: `
			outside  docker stats --no-stream`,
	},
	{
		Names: "port diff", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Examples: `
			outside  docker port web
			outside  docker diff web`,
	},
	// The words after the container go to ps, on the engine's machine.
	{
		Names: "top", Effect: Reads, Service: true, Operands: OneOperand,
		Examples: `
			outside  docker top web
			run      docker top web aux`,
	},
	{
		Names: "run create", Operands: Words, Open: true, Options: dockerCreateOptions,
		Examples: `
			run      docker run --rm app`,
	},
	{
		Names: "exec", Role: Launcher, Operands: Command, Open: true, Launch: Launch{Before: 1, Remote: true},
		Options: Options{Flags: "-d -i -t --detach --interactive --tty", Values: "-e -u -w --env --user --workdir", Reads: "--env-file"},
		Examples: `
			run      docker exec web ls`,
	},
	{Names: "cp", Operands: CopiedFiles, Open: true, Options: Options{Flags: "-a -L -q --archive --follow-link --quiet"}},
	{Names: "export", Operands: Words, Options: Options{Writes: "-o --output"}},
	// Stopping a container that was run with --rm deletes it.
	{
		Names: "start stop restart kill pause unpause wait attach rename update commit rm", Operands: Words,
		Examples: `
			run      docker rm web`,
	},
}

// dockerImageSubcommands can follow both "docker" and "docker image".
var dockerImageSubcommands = []Program{
	dockerBuild,
	{
		Names: "history", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "-H -q --human --quiet --no-trunc", Values: "--platform", Texts: "--format"},
		Examples: `
			outside  docker history app`,
	},
	{Names: "pull", Operands: Words, Keep: KeepName, Options: Options{Flags: "-a -q --all-tags --quiet", Values: "--platform"}},
	{
		Names: "save", Operands: Words, Options: Options{Writes: "-o --output"},
		Examples: `
			run      docker save -o a.tar app`,
	},
	{Names: "load", Operands: Words, Options: Options{Reads: "-i --input"}},
	{Names: "push tag import", Operands: Words},
}

var (
	dockerList = Program{
		Names: "ls list", Effect: Reads, Service: true, Operands: Words, Keep: KeepName, Options: dockerListOptions,
		Examples: `
			outside  docker container ls -q
			outside  docker image ls
			outside  docker volume ls
			outside  docker context ls`,
	}
	dockerInspect = Program{
		Names: "inspect", Effect: Reads, Service: true, Operands: Words, Keep: KeepName, Options: dockerInspectOptions,
		Examples: `
			outside  docker network inspect bridge`,
	}
)

// dockerEngineSubcommands can follow both "docker" and "docker system".
var dockerEngineSubcommands = []Program{
	{
		Names: "info", Effect: Reads, Service: true, Operands: NoOperands, Keep: KeepName, Options: Options{Texts: "-f --format"},
		Examples: `
			outside  docker info`,
	},
	{
		Names: "events", Effect: Reads, Service: true, Operands: NoOperands, Keep: KeepName,
		Options: Options{Values: "--since --until", Texts: "-f --filter --format"},
		Examples: `
			outside  docker events --since 1h`,
	},
}

var dockerSubcommands = slices.Concat(dockerContainerSubcommands, dockerImageSubcommands, dockerEngineSubcommands, []Program{
	{
		Names: "images", Effect: Reads, Service: true, Operands: Words, Keep: KeepName, Options: dockerListOptions,
		Examples: `
			outside  docker images
			run      podman images -n --runtime=./x`,
	},
	{
		Names: "version", Effect: Reads, Service: true, Operands: NoOperands, Keep: KeepName, Options: Options{Texts: "-f --format"},
		Examples: `
			outside  docker version`,
	},
	{Names: "rmi login logout", Operands: Words},
	{Names: "compose", Options: composeOptions, Subcommands: composeSubcommands},
	{
		Names:       "container",
		Subcommands: slices.Concat(dockerContainerSubcommands, []Program{dockerList, {Names: "remove prune", Operands: Words}}),
	},
	{
		Names: "image",
		Subcommands: slices.Concat(dockerImageSubcommands, []Program{dockerList, dockerInspect, {
			Names: "rm remove prune", Operands: Words,
			Examples: `
				run      docker image prune -a`,
		}}),
	},
	{
		Names: "volume network context",
		Subcommands: []Program{
			dockerList, dockerInspect,
			{
				Names: "create update use connect disconnect rm remove prune", Operands: Words,
				Examples: `
					run      docker volume rm data`,
			},
		},
	},
	{
		Names: "system",
		Subcommands: slices.Concat(dockerEngineSubcommands, []Program{
			{
				Names: "df", Effect: Reads, Service: true, Operands: NoOperands, Keep: KeepName,
				Options: Options{Flags: "-v --verbose", Texts: "--format"},
				Examples: `
					outside  docker system df -v`,
			},
			{
				Names: "prune", Operands: Words,
				Examples: `
					run      docker system prune -f`,
			},
		}),
	},
	{
		Names: "buildx builder",
		Subcommands: []Program{
			dockerBuild,
			{
				Names: "ls du version", Effect: Reads, Service: true, Operands: NoOperands, Keep: KeepName,
				Examples: `
					outside  docker buildx ls`,
			},
			{Names: "bake create use inspect stop rm prune", Operands: Words},
		},
	},
})

// composeOptions come before a subcommand. None is Skipped, because they choose the
// project: an allow for one compose file does not cover another.
var composeOptions = Options{
	Flags:  "--all-resources --compatibility --dry-run" + helpAndVersion,
	Values: "-p --project-name --profile --ansi --progress --parallel",
	Reads:  "-f --file --env-file --project-directory",
}

var composeSubcommands = []Program{
	{
		Names: "ps ls images top", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "-a -q --all --quiet --no-trunc --orphans --services", Values: "--status", Texts: "--filter --format"},
		Examples: `
			outside  docker compose ps
			outside  docker-compose ps -a`,
	},
	{
		Names: "logs", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "-f -t --follow --timestamps --no-color --no-log-prefix", Values: "-n --tail --since --until --index"},
		Examples: `
			outside  docker compose -f dev.yml logs -f web`,
	},
	{
		Names: "port", Effect: Reads, Service: true, Operands: Words, Keep: KeepName, Options: Options{Values: "--index --protocol"},
		Examples: `
			outside  docker compose port web 80`,
	},
	{
		Names: "version", Effect: Reads, Service: true, Operands: NoOperands, Keep: KeepName,
		Options: Options{Flags: "--short", Values: "-f --format"},
		Examples: `
			outside  docker compose version`,
	},
	{
		// It fills in variables from the environment, so it reads more than the project.
		Names: "config", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags: "-q --quiet --environment --images --models --networks --profiles --services --variables --volumes " +
				"--no-consistency --no-env-resolution --no-interpolate --no-normalize --no-path-resolution --resolve-image-digests",
			Values: "--format --hash", Writes: "-o --output",
		},
		Examples: `
			outside  docker compose config --services
			outside  docker compose config -o a.yml`,
	},
	{
		Names: "build", Operands: Words, Keep: KeepName,
		Options: Options{
			Flags: "-q --quiet --check --no-cache --print --pull --with-dependencies", Values: "-m --memory --progress",
			Texts: "--build-arg", Risky: "--ssh --builder", RiskyFlags: "--push",
		},
	},
	{
		// The Risky flags delete containers or the data in volumes. --yes agrees to recreating a volume.
		Names: "up", Operands: Words, Keep: KeepName,
		Options: Options{
			Flags: "-d -w --detach --watch --build --no-build --no-color --no-deps --no-log-prefix --no-recreate --no-start " +
				"--abort-on-container-exit --abort-on-container-failure --attach-dependencies --quiet-build --quiet-pull " +
				"--timestamps --wait",
			Values:     "-t --timeout --attach --no-attach --exit-code-from --pull --wait-timeout",
			Risky:      "--scale",
			RiskyFlags: "-V -y --renew-anon-volumes --yes --remove-orphans --force-recreate --always-recreate-deps",
		},
		Examples: `
			run      docker compose up -d`,
	},
	{Names: "pull start stop restart", Operands: Words, Keep: KeepName, Options: Options{Values: "-t --timeout --policy --wait-timeout"}},
	{
		Names: "run exec", Role: Launcher, Operands: Command, Open: true, Launch: Launch{Before: 1, Remote: true},
		Options: Options{
			Flags:  "-d -i -T -t --build --detach --interactive --no-deps --no-TTY --rm --service-ports",
			Values: "-e -u -w --env --index --name --user --workdir",
		},
		Examples: `
			run      docker compose exec web ls
			run      docker-compose run web ls
			always   docker compose exec -T web pytest a.py
			covers   docker compose exec -T web pytest -x b.py
			asks     docker compose exec -T db pytest a.py
			asks     docker compose exec -T web rm a
			always   docker compose exec web cat a
			asks     docker compose exec web cat /run/secrets/db`,
	},
	{Names: "cp", Operands: CopiedFiles, Open: true, Options: Options{Values: "--index"}},
	{
		Names: "down rm kill create scale pause unpause push watch", Operands: Words,
		Examples: `
			run      docker compose down -v
			run      docker compose -f ps down`,
	},
}
