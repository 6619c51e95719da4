"""What a model may call. A tool reads the host's rows or adds to a plan, and writes nothing."""

from teachers_aid.tools.browsing import browsing_tools
from teachers_aid.tools.courses import course_tools
from teachers_aid.tools.desk import Desk
from teachers_aid.tools.files import file_tools, source_tools
from teachers_aid.tools.proposing import proposing_tools
from teachers_aid.tools.reshaping import reshaping_tools
from teachers_aid.tools.results import Found, Recorded, Refused, ToolResult
from teachers_aid.tools.schema import arguments
from teachers_aid.tools.tool import Tool

__all__ = ["Desk", "Found", "Recorded", "Refused", "Tool", "ToolResult", "arguments", "tools_for"]


def tools_for(desk: Desk) -> list[Tool]:
    reading = [*browsing_tools(desk), *course_tools(desk), *source_tools(desk)]
    return [*reading, *proposing_tools(desk), *reshaping_tools(desk), *file_tools(desk)]
