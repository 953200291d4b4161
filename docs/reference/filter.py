"""Turn a public header's plain comments into Doxygen's, so that the headers need no markup.

- The first comment describes the header, which becomes a page.
- A comment describes each declaration after it, up to the next blank line.
- A `//` comment that stands alone heads a section. Its first sentence is the title.
- A C function also points to the C++ one of the same name, if the header has it.
"""

import re
import sys
from pathlib import Path

COMMENT = re.compile(r"( *)(?:/\*(?s:.*?)\*/\n|//.*\n(?: *//.*\n)*)")
END = "\n/** @} */\n"


def words_of(comment: str) -> str:
    parts = re.sub(r"(?m)^ *(///?|/\*|\*(?!/)) ?|\*/", "", comment).strip().split("`")
    # Outside backquotes, Doxygen would drop a percent sign and take <T> for HTML.
    parts[::2] = (re.sub(r"[%<>]", r"\\\g<0>", part) for part in parts[::2])
    return "`".join(parts)


def describe(paragraph: str, cpp_names: dict[str, str]) -> str:
    comment = COMMENT.match(paragraph)
    indent, words = (comment[1], words_of(comment[0])) if comment else ("", "")
    result = previous = ""
    for line in paragraph[comment.end() if comment else 0 :].splitlines(keepends=True):
        starts = re.match(rf"{indent}(?!namespace)(\w|~|#define)", line)
        if starts and not re.fullmatch(r" *template <.*[>,]\n", previous):
            c_name = re.match(r"AFAPI \w+ (?:af|flashover)_(\w+?)(?:_v2)?\(", line)
            twin = c_name and cpp_names.get(c_name[1].replace("_", ""))
            if words or twin:
                result += f"/** @brief {words}{f' See af::{twin}().' if twin else ''} */\n"
        # A comment after a field is about that, and one in a macro about what follows.
        line = re.sub(r"(?<=;) +/\*(?=.*\*/$)", " /**< @brief", line)
        result += re.sub(r"/\*(?= .*\*/ +\\$)", "/** @brief", line)
        previous = line
    return result


def convert(path: Path) -> str:
    first, text = path.read_text().split("#pragma once\n")
    name = path.as_posix().rpartition("include/")[2]
    page = re.sub(r"\W", "_", name)
    text = re.sub(r"(?m)^ *// (clang-format|NOLINT).*\n", "", text)
    cpp_names = {word.lower(): word for word in re.findall(r"(?m)^AFAPI [^(]*\b(\w+)\(", text)}

    opening = f"/** @addtogroup {page}\n@{{ */\n"
    summary, _, detail = words_of(first).partition(". ")
    result = f"/** @defgroup {page} {name}\n@brief {summary.rstrip('.')}.\n\n{detail} */\n{opening}"
    in_section = False
    for paragraph in (part + "\n" for part in text.split("\n\n")):
        heading = words_of(paragraph) if COMMENT.fullmatch(paragraph) else None
        if paragraph == "AF_BEGIN_C\n":
            heading = "In C."
        if in_section and (heading or re.match(r"\}  // namespace|AF_END_C", paragraph)):
            result, in_section = result + END, False
        if heading:
            title, _, rest = heading.partition(".")
            result, in_section = f"{result}/** @name {title}\n{rest.strip()}\n@{{ */\n", True
        else:
            result += describe(paragraph, cpp_names) + "\n"

    # A page does not reach into a namespace, so it closes and opens again at each brace.
    brace = r"(?m)^(namespace \w+ \{|\}  // namespace.*)\n"
    return re.sub(brace, lambda found: END + found[0] + opening, result) + END


if __name__ == "__main__":
    print(convert(Path(sys.argv[1])))
