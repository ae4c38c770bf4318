package catalog

// azureOptions pick the resources that a subcommand is about.
const azureOptions = "-g -l -n --ids --location --name --resource-group --resource-type --tag"

// azureStorageOptions pick an account and a blob. Those that give a key are left out.
const azureStorageOptions = "-c --account-name --auth-mode --container-name --num-results --pattern --prefix " + azureOptions

// These subcommands are the same in many groups. Keys, credentials and a web app's
// settings are shown by others, such as "keys list", which are no reads.
var (
	azureShow = Program{
		Names: "list show exists", Effect: Reads, Service: true, Operands: NoOperands,
		Options: Options{Flags: "-d --all --show-details", Values: azureStorageOptions},
	}
	azureDelete = Program{
		Names: "delete", Operands: Words, Dangers: []Danger{{Reason: deletesCloudData}},
		Examples: `
			danger   az group delete --name app --yes
			danger   az storage account delete -n app
			danger   az sql db delete -n app`,
	}
)

// azurePrograms is the command of Microsoft Azure.
var azurePrograms = []Program{
	{
		// The subscription is not Skipped, or an allow for one would cover them all.
		Names: "az", Order: OptionsAnywhere, ShortValue: DropsEquals, VersionReads: true, DenySubcommand: true, Inherited: true,
		Options: Options{
			Flags: "--only-show-errors --verbose", Values: "-o --output --subscription", Texts: "--query", RiskyFlags: "--debug",
		},
		// Any value may be loaded from a file.
		UnsafeValues: []UnsafeValue{{Pattern: `(^|=)@`}},
		Examples: `
			run      az group show --name @/etc/passwd
			run      az group list --debug
			run      az rest --url https://other.example`,
		Subcommands: []Program{
			{
				Names: "account", Subcommands: []Program{azureShow, getsSecret("get-access-token", "az account get-access-token")},
				Examples: `
					outside  az account show -o json
					run      az account get-access-token`,
			},
			{
				Names: "acr aks disk functionapp group keyvault resource vm vmss webapp",
				Subcommands: []Program{
					azureShow, azureDelete,
					{Names: "credential secret", Subcommands: []Program{getsSecret("download show", "az keyvault secret show --name db")}},
				},
				Examples: `
					outside  az vm list -g app --query '[].name' -o tsv
					run      az acr credential show -n app
					run      az aks get-credentials -g app -n app
					run      az keyvault secret show --vault-name app -n key
					run      az webapp config appsettings list -g app -n app
					always   az group show -n app
					covers   az group show -n other
					asks     az group create -n other -l westeurope`,
			},
			{Names: "sql", Subcommands: []Program{{Names: "db server", Subcommands: []Program{azureShow, azureDelete}}}},
			{Names: "network", Subcommands: []Program{{Names: "lb nic nsg public-ip vnet", Subcommands: []Program{azureShow}}}},
			{
				Names: "deployment",
				Subcommands: []Program{{
					Names: "group sub",
					Subcommands: []Program{
						{Names: "create validate what-if", Operands: Words, Options: Options{Reads: "-f --template-file", Risky: "--mode"}},
					},
				}},
			},
			{
				Names: "storage",
				Examples: `
					outside  az storage blob list --account-name app -c logs
					run      az storage account keys list -n app
					run      az storage account show-connection-string -n app`,
				Subcommands: []Program{
					{Names: "account container share", Subcommands: []Program{azureShow, azureDelete}},
					{
						Names: "blob file",
						Subcommands: []Program{
							azureShow,
							{Names: "upload upload-batch", Operands: Words, Options: Options{Values: azureStorageOptions, Reads: "-f --file --source"}},
							{
								Names: "download download-batch", Operands: Words,
								Options: Options{Values: azureStorageOptions, Writes: "-d -f --dest --destination --file"},
								Examples: `
									danger   az storage blob download -c logs -n a --file .git/config`,
							},
							{
								Names: "delete-batch", Operands: Words,
								Options: Options{Flags: "--dryrun", Values: "-s --source " + azureStorageOptions},
								Dangers: []Danger{{Unless: "--dryrun", Reason: deletesCloudData}},
								Examples: `
									danger   az storage blob delete-batch --source logs`,
							},
						},
					},
				},
			},
		},
	},
}
