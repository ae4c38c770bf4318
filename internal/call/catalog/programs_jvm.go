package catalog

// mavenTestProperties are the properties that only choose which tests run.
const mavenTestProperties = "-Dtest -Dit.test -DskipTests -DskipITs -Dmaven.test.skip -DfailIfNoTests -Dsurefire.failIfNoSpecifiedTests"

// jvmPrograms are Java and its build tools.
var jvmPrograms = []Program{
	{
		// The class, the source file, or what follows -jar or -m is the script.
		Names: "java", Syntax: SingleDash, Operands: Script, VersionReads: true,
		Options: Options{
			Flags:  "-jar -m -module -da -dsa -ea -esa -enable-preview -h -help -server -showversion -show-version -version",
			Values: "-add-exports -add-modules -add-opens -add-reads -d -describe-module -enable-native-access -limit-modules -source",
			Risky: "-cp -classpath -class-path -p -module-path -patch-module -upgrade-module-path " +
				"-agentlib -agentpath -javaagent",
			Attached: "-agentlib -agentpath -javaagent",
		},
		Examples: `
			always   java -jar build/app.jar
			covers   java -jar build/app.jar --port 80
			asks     java -jar build/other.jar`,
	},
	{
		// Like the other compilers, it is remembered whole. See gcc for the reason.
		Names: "javac kotlinc", Syntax: SingleDash, VersionReads: true,
		Options: Options{
			Values: "-encoding -release -source -target", Writes: "-d -h -s -Xstdout",
			Risky: "-cp -classpath -class-path -p -module-path -processor -processorpath -processor-path -processor-module-path",
		},
	},
	{Names: "jshell", Session: true},
	{
		// Maven attaches values to letters (-Pci) and also has names of several letters behind
		// one dash (-pl). Read as a cluster of letters, such a name only asks more.
		Names: "mvn mvnw mvnd", Operands: Tasks,
		Options: Options{
			Flags: "-B -C -c -e -h -N -o -q -U -v -V -X -am -amd -fae -ff -fn -nsu -ntp --also-make --also-make-dependents " +
				"--batch-mode --debug --errors --fail-at-end --fail-fast --fail-never --no-snapshot-updates " +
				"--no-transfer-progress --non-recursive --offline --quiet --show-version --update-snapshots" + helpAndVersion,
			Values: "-b -T -pl -rf --builder --color --projects --resume-from --threads",
			Texts:  mavenTestProperties, Writes: "-l --log-file",
			// A property can name a program, as -Djvm does, and a profile can bind any plugin to a phase.
			Risky: "-D -f -P -s -t -emp -ep -gs -gt --activate-profiles --define --encrypt-master-password --encrypt-password " +
				"--file --global-settings --global-toolchains --settings --toolchains",
			Attached: mavenTestProperties,
			Skipped: "-B -e -o -q -T -U -V -X -fae -ff -ntp --batch-mode --color --debug --errors --fail-at-end --fail-fast " +
				"--no-transfer-progress --offline --quiet --show-version --threads --update-snapshots",
		},
		Examples: `
			always   mvn test
			covers   mvn -q test
			covers   mvn test -T 2
			asks     mvn test deploy
			asks     mvn test -Djvm=./helper
			asks     mvn test -f/w/other/pom.xml
			asks     mvn test -l /etc/build.log
			# A word that is listed whole is one option, and no cluster of letters.
			covers   mvn -ntp test -pl cart -am -Dtest=CartTest`,
	},
	{
		Names: "gradle gradlew", Syntax: NoAbbreviations, Operands: Tasks,
		Options: Options{
			Flags: gradleQuiet + " -h -t -v -V --continuous --fail-fast --refresh-dependencies --rerun --rerun-tasks" + helpAndVersion,
			// --scan publishes a record of the build. For the dry run, see make.
			RiskyFlags: "-m --dry-run --scan --write-locks",
			Values: "-x --configuration --configuration-cache-problems --console --dependency --exclude-task --group " +
				"--max-workers --priority --task --warning-mode",
			Texts: "--tests", Writes: "--project-cache-dir", Chdir: "-p --project-dir",
			// A property can name a program, as org.gradle.java.home does, and Gradle's home holds init scripts.
			Risky: "-b -c -D -F -g -I -M -P --args --build-file --dependency-verification --gradle-distribution-url " +
				"--gradle-user-home --gradle-version --include-build --init-script --project-prop --settings-file " +
				"--system-prop --update-locks --write-verification-metadata",
			Skipped: gradleQuiet + " --console --max-workers --warning-mode",
		},
		Examples: `
			always   ./gradlew test
			covers   ./gradlew test --tests CartTest --info
			covers   ./gradlew -q test
			asks     ./gradlew test publish
			asks     ./gradlew test --init-script /tmp/init.gradle
			asks     ./gradlew test -Dorg.gradle.java.home=/tmp/jdk
			asks     ./gradlew test -p /w/other
			asks     ./gradlew test --scan`,
	},
	{
		// Each operand is a command of sbt's own language, and with none it reads them from standard input.
		Names: "sbt", Syntax: SingleDash, Session: true,
	},
}

const gradleQuiet = "-d -i -q -s -S -w --build-cache --configuration-cache --continue --daemon --debug --full-stacktrace --info " +
	"--no-build-cache --no-configuration-cache --no-daemon --no-parallel --offline --parallel --quiet --stacktrace --warn"
