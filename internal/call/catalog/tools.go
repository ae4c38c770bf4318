package catalog

// tools is the table of tools: those of Claude Code, Codex, Gemini CLI, Copilot CLI, opencode,
// Crush and Cline, and of the reference MCP servers.
var tools = []Tool{
	// Shells.
	{Names: "Bash", IsShell: true, Escapes: "allowed_domains"},
	{Names: "bash exec_command shell_command", IsShell: true, WorkDirs: "workdir working_dir"},
	{Names: "run_shell_command", IsShell: true, IsGeminis: true, WorkDirs: "dir_path"},
	{Names: "run_commands", IsShell: true, Commands: "commands[]"},
	{Names: "Monitor", IsShell: true, Sockets: "ws.url"},
	{Names: "PowerShell powershell", IsShell: true, IsForeignShell: true},
	// With nothing to type, this only collects a running program's output.
	{Names: "write_stdin", Effect: Reads, Reach: NoFile, Typed: "chars"},
	{Names: "write_bash", Effect: Reads, Reach: NoFile, Typed: "input"},

	// Reading files.
	{Names: "Read FileRead NotebookRead LSP lsp read view view_image", Effect: Reads},
	{Names: "read_file", BehindPrefix: true, Effect: Reads, IsGeminis: true},
	{Names: "read_text_file read_media_file read_multiple_files get_file_info", BehindPrefix: true, Effect: Reads},
	{Names: "read_files", Effect: Reads, Paths: "files[].path file_paths"},
	{Names: "read_many_files", Effect: Reads, IsGeminis: true, Globs: "include", Folders: true},

	// Listing and searching.
	{Names: "LS ls list", Effect: Reads, Reach: ItsRoot, Folders: true, WorkDirs: "path"},
	{Names: "list_directory", BehindPrefix: true, Effect: Reads, Folders: true, IsGeminis: true},
	{Names: "list_directory_with_sizes directory_tree", BehindPrefix: true, Effect: Reads, Folders: true},
	{Names: "search_files", BehindPrefix: true, Effect: Reads, Folders: true, Searches: "pattern"},
	{Names: "list_allowed_directories", BehindPrefix: true, Effect: Reads, Reach: NoFile},
	{Names: "Glob", Effect: Reads, Reach: ItsRoot, Folders: true, WorkDirs: "path", Searches: "pattern"},
	{Names: "glob", Effect: Reads, Reach: ItsRoot, Folders: true, IsGeminis: true, WorkDirs: "path dir_path", Searches: "pattern"},
	// The pattern of these is a regular expression, and so never a path.
	{Names: "Grep grep rg", Effect: Reads, Reach: ItsRoot, Folders: true, WorkDirs: "path", Topic: "pattern", Filters: "glob include include_pattern"},
	{
		Names: "grep_search search_file_content", Effect: Reads, Reach: ItsRoot, Folders: true, IsGeminis: true,
		WorkDirs: "dir_path", Topic: "pattern", Filters: "glob include include_pattern",
	},

	// Changing files.
	{Names: "Write Edit MultiEdit NotebookEdit FileWrite FileEdit Delete", Effect: Edits},
	{Names: "write edit multiedit editor write_to_file replace_in_file lsp_replace_symbol", Effect: Edits},
	{Names: "replace", Effect: Edits, IsGeminis: true, FindsMissingFile: true},
	{Names: "write_file", BehindPrefix: true, Effect: Edits, IsGeminis: true},
	{Names: "edit_file move_file", BehindPrefix: true, Effect: Edits},
	{Names: "create_directory", BehindPrefix: true, Effect: Edits, Folders: true},
	{Names: "str_replace_editor str_replace_based_edit_tool", BehindPrefix: true, Effect: Edits, CommandIsVerb: true, ReadingVerb: "view"},
	{Names: "memory", Effect: Edits, CommandIsVerb: true, ReadingVerb: "view", Paths: "old_path new_path"},
	{Names: "apply_patch", BehindPrefix: true, Effect: Edits, IsPatch: true, CommandIsVerb: true},
	{Names: "download", Effect: Edits},
	// This changes every file that uses a name, and not only the one that it is given.
	{Names: "lsp_rename"},

	// Reading the web and other services.
	{Names: "WebFetch webfetch fetch", Effect: Reads, Reach: Service},
	{Names: "WebSearch websearch web_search google_web_search", Effect: Reads, Reach: Service, Topic: "query"},
	{Names: "web_fetch agentic_fetch", Effect: Reads, Reach: Service, Prompts: "prompt"},
	{Names: "fetch_web_content", Effect: Reads, Reach: Service, URLs: "requests[].url"},
	{Names: "ReadMcpResource ReadMcpResourceTool read_mcp_resource", Effect: Reads, URIs: "uri", Pins: "server mcp_name"},
	{Names: "ReadMcpResourceDir ReadMcpResourceDirTool", Effect: Reads, Folders: true, URIs: "uri", Pins: "server"},
	{Names: "ListMcpResources ListMcpResourcesTool list_mcp_resources list_mcp_resource_templates", Effect: Reads, Reach: Service},
	// Package mcpguard judges these methods of MCP as if they were tools.
	{Names: "resources/read resources/subscribe prompts/get", BehindPrefix: true, Effect: Reads, CommandIsVerb: true, HasNoDefaults: true, URIs: "uri"},

	// The MCP server for git.
	{Names: "git_status git_diff git_diff_staged git_diff_unstaged git_log git_show git_branch", Effect: Reads, Folders: true, Paths: "repo_path"},
	{Names: "git_commit git_reset git_create_branch git_checkout", Folders: true, Paths: "repo_path"},
	{Names: "git_add", Paths: "repo_path files", Base: "repo_path"},

	// An agent's own bookkeeping: that of Claude Code, of Codex, of Gemini CLI, and of the rest.
	{
		Names: "TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet TaskOutput GetTask AskUserQuestion EnterPlanMode " +
			"SubagentHandback StructuredOutput ReportFindings CronList ListAgents ListPeers ReadNotifications WaitForMcpServers " +
			"ScheduleWakeup EndConversation ShowOnboardingRolePicker DeferredToolPlaceholder",
		Effect: Reads, Reach: NoFile,
	},
	{
		Names: "update_plan request_user_input get_goal create_goal update_goal get_context_remaining " +
			"collaborationwait_agent collaborationlist_agents multi_agent_v1wait_agent",
		Effect: Reads, Reach: NoFile,
	},
	{
		Names: "write_todos update_topic complete_task ask_user enter_plan_mode get_internal_docs " +
			"list_background_processes read_background_output tracker_create_task tracker_update_task tracker_get_task " +
			"tracker_list_tasks tracker_add_dependency tracker_visualize",
		Effect: Reads, Reach: NoFile,
	},
	{
		Names: "todowrite todoread todos question plan_enter read_bash list_bash read_agent list_agents report_intent task_complete " +
			"fetch_copilot_cli_documentation",
		Effect: Reads, Reach: NoFile,
	},
	{Names: "ToolSearch tool_search", Effect: Reads, Reach: NoFile, Topic: "query"},
	{Names: "batch", Effect: Reads, Reach: NoFile, Calls: "tool_calls"},

	// These start, steer or stop other work, or send something out, so they are no bookkeeping.
	{
		Names: "Agent Task SendMessage TaskStop KillShell KillBash CronDelete RemoteTrigger EnterWorktree ExitPlanMode SetGoal ProposeGoal " +
			"PushNotification SendFeedback ShareOnboardingGuide OfferChromeSetup RefreshMcpTools propose_skills " +
			"collaborationspawn_agent collaborationsend_message collaborationfollowup_task collaborationinterrupt_agent " +
			"multi_agent_v1spawn_agent multi_agent_v1send_input multi_agent_v1resume_agent multi_agent_v1close_agent " +
			"invoke_agent exit_plan_mode plan_exit stop_bash write_agent sql session_store_sql",
		HasOtherKeys: true,
	},

	// Everything else that has a key of its own.
	{Names: "task", CommandIsVerb: true},
	{Names: "Artifact", Paths: "file_paths out_dir"},
	{Names: "Projects", Paths: "local_path", Topic: "query"},
	{Names: "SendUserFile", Paths: "files"},
	{Names: "SendUserMessage Brief", Paths: "attachments"},
	{Names: "Workflow", Paths: "scriptPath", Pins: "name scriptPath", HasOtherKeys: true},
	{Names: "Skill skill activate_skill", Pins: "name", HasOtherKeys: true},
	{Names: "ClaudeDesign", Pins: "operation", HasOtherKeys: true},
	{Names: "CronCreate", Pins: "durable"},
	{Names: "ExitWorktree", Pins: "discard_changes"},
	{Names: "request_permissions", Folders: true, Access: "permissions", Paths: "permissions.file_system.read permissions.file_system.write"},
	{Names: "send_email draft_email", EndpointsAreNoPaths: true, Paths: "attachments", Pins: "cc bcc"},
}
