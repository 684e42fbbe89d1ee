from sg_ide.editors.guarding import Guarding, ignore_file

GUARDING = Guarding(
    can_refuse=True,
    tells_after_edit=True,
    before_tool="BeforeTool",
    at_end="AfterAgent",
    matchers={
        "read": "read_file|read_many_files|grep_search|search_file_content",
        "edit": "write_file|replace",
        "shell": "run_shell_command",
    },
    # It ignores a project's policies, so only reading has a list.
    deny_lists=lambda _site, guards: [ignore_file(".geminiignore", guards)],
)
