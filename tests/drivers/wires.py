"""The wire format of each provider, with a current model of its own."""

import json

from teachers_aid.chat import ToolCall, ToolDefinition

SIGNATURE = "U0lHTkFUVVJF"


def named(calls):
    """(id, name, arguments) of each. Bare arguments are for the tool "add"."""
    for number, call in enumerate(calls):
        is_whole = isinstance(call, ToolCall)
        yield f"call0000{number}", *((call.name, call.arguments) if is_whole else ("add", call))


def as_json(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def text_of(content):
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)


def first_ask(messages):
    return text_of(next(each for each in messages if each.get("role") == "user")["content"])


class Wire:
    path = ""
    options = {}


class OpenAI(Wire):
    """Chat completions, which litellm uses for any api_base that is not OpenAI's own."""

    model = "openai/gpt-6.2-sol"
    path = "/v1"
    key_header = "authorization"
    key_variable = "OPENAI_API_KEY"
    cut_off = "length"
    filtered = "content_filter"
    too_long = "This model's maximum context length is 128000 tokens."

    @classmethod
    def reply(cls, text=None, calls=(), reason=None):
        tool_calls = [
            {"id": id, "type": "function", "function": {"name": name, "arguments": as_json(given)}}
            for id, name, given in named(calls)
        ]
        message = {"role": "assistant", "content": text, "tool_calls": tool_calls or None}
        reason = reason or ("tool_calls" if calls else "stop")
        return {
            "id": "1",
            "object": "chat.completion",
            "created": 1,
            "model": cls.model.partition("/")[2],
            "choices": [{"index": 0, "finish_reason": reason, "message": message}],
            "usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15},
        }

    @staticmethod
    def read(body):
        """The first thing that the user said, and the tools."""
        tools = (tool["function"] for tool in body.get("tools", ()))
        return first_ask(body["messages"]), [_tool(tool, tool["parameters"]) for tool in tools]


class Mistral(OpenAI):
    model = "mistral/mistral-large-4"


class Responses(Wire):
    """What litellm sends OpenAI itself, and Azure, for a current model."""

    model = "openai/responses/gpt-6.2-sol"
    path = "/v1"

    @staticmethod
    def reply(text=None, calls=()):
        output = [{"type": "reasoning", "id": "rs1", "summary": [], "encrypted_content": SIGNATURE}]
        if text:
            content = [{"type": "output_text", "text": text, "annotations": []}]
            message = {"type": "message", "id": "m1", "role": "assistant", "status": "completed"}
            output.append(message | {"content": content})
        output += [
            {"type": "function_call", "call_id": id, "name": name, "arguments": as_json(given)}
            for id, name, given in named(calls)
        ]
        return {
            "id": "resp1",
            "object": "response",
            "created_at": 1,
            "status": "completed",
            "model": "gpt-6.2-sol",
            "output": output,
            "usage": {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15},
        }

    @staticmethod
    def read(body):
        tools = [_tool(tool, tool["parameters"]) for tool in body.get("tools", ())]
        return first_ask(body["input"]), tools


class Azure(Responses):
    model = "azure/gpt-6.2-sol"
    path = ""


class Anthropic(Wire):
    model = "anthropic/claude-sonnet-5-5"
    key_header = "x-api-key"
    key_variable = "ANTHROPIC_API_KEY"
    cut_off = "max_tokens"
    filtered = "refusal"
    too_long = "prompt is too long: 250000 tokens > 200000 maximum"

    @staticmethod
    def reply(text=None, calls=(), reason=None, signature=None):
        thinking = {"type": "thinking", "thinking": "hm", "signature": signature or SIGNATURE}
        content = [thinking] if calls or signature else []
        content += [{"type": "text", "text": text}] if text else []
        content += [
            {"type": "tool_use", "id": id, "name": name, "input": given}
            for id, name, given in named(calls)
        ]
        return {
            "id": "1",
            "type": "message",
            "role": "assistant",
            "model": "claude-sonnet-5-5",
            "content": content,
            "stop_reason": reason or ("tool_use" if calls else "end_turn"),
            "usage": {"input_tokens": 10, "output_tokens": 5},
        }

    @staticmethod
    def read(body):
        tools = [_tool(tool, tool["input_schema"]) for tool in body.get("tools", ())]
        return first_ask(body["messages"]), tools


class Bedrock(Wire):
    model = "bedrock/global.anthropic.claude-sonnet-5-5"
    options = {"params": {"aws_region_name": "eu-west-1"}}

    @staticmethod
    def reply(text=None, calls=()):
        content = [{"reasoningContent": {"reasoningText": {"text": "hm", "signature": SIGNATURE}}}]
        content += [{"text": text}] if text else []
        content += [
            {"toolUse": {"toolUseId": id, "name": name, "input": given}}
            for id, name, given in named(calls)
        ]
        return {
            "output": {"message": {"role": "assistant", "content": content}},
            "stopReason": "tool_use" if calls else "end_turn",
            "usage": {"inputTokens": 10, "outputTokens": 5, "totalTokens": 15},
            "metrics": {"latencyMs": 1},
        }

    @staticmethod
    def read(body):
        specs = (tool["toolSpec"] for tool in body.get("toolConfig", {}).get("tools", ()))
        return first_ask(body["messages"]), [_tool(s, s["inputSchema"]["json"]) for s in specs]


class Gemini(Wire):
    model = "gemini/gemini-3.8-flash"
    path = "/v1beta"
    key_header = "x-goog-api-key"
    key_variable = "GEMINI_API_KEY"
    cut_off = "MAX_TOKENS"
    filtered = "SAFETY"
    too_long = "The input token count (2000000) exceeds the maximum number of tokens allowed (1)."

    @staticmethod
    def reply(text=None, calls=(), reason=None):
        parts = [{"text": text}] if text else []
        parts += [{"functionCall": {"name": n, "args": given}} for _, n, given in named(calls)]
        if calls:
            parts[-len(calls)]["thoughtSignature"] = SIGNATURE
        content = {"role": "model", "parts": parts}
        return {
            "candidates": [{"content": content, "finishReason": reason or "STOP"}],
            "usageMetadata": {
                "promptTokenCount": 10,
                "candidatesTokenCount": 5,
                "totalTokenCount": 15,
            },
        }

    @staticmethod
    def read(body):
        tools = [tool for each in body.get("tools", ()) for tool in each["function_declarations"]]
        schemas = (tool.get("parameters") or tool.get("parametersJsonSchema") for tool in tools)
        return text_of(body["contents"][0]["parts"]), list(map(_tool, tools, schemas))


class Ollama(Wire):
    model = "ollama/qwen3:8b"
    read = OpenAI.read

    @staticmethod
    def reply(text=None, calls=()):
        tool_calls = [{"function": {"name": n, "arguments": given}} for _, n, given in named(calls)]
        message = {"role": "assistant", "content": text or ""}
        return {
            "model": "qwen3:8b",
            "message": message | ({"tool_calls": tool_calls} if calls else {}),
            "done": True,
            "done_reason": "stop",
            "prompt_eval_count": 10,
            "eval_count": 5,
        }


EVERY_WIRE = [OpenAI, Responses, Azure, Anthropic, Bedrock, Gemini, Mistral, Ollama]


def _tool(tool, parameters):
    return ToolDefinition(tool["name"], tool["description"], parameters)
