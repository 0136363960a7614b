# SPDX-License-Identifier: GPL-2.0-or-later
# Turns one page of docs/reference into a manual page. It knows only the Markdown that
# scripts/reference.py writes, where each paragraph, entry and table row is one line.
#
# Usage: awk -v topic=NAME -f reference-to-man.awk NAME.md

# Code between backquotes becomes bold. Outside code, a backslash is Markdown's escape.
function roff(text,    result, in_code, i, c) {
	for (i = 1; i <= length(text); i++) {
		c = substr(text, i, 1)
		if (c == "`") {
			in_code = !in_code
			result = result (in_code ? "\\fB" : "\\fP")
			continue
		}
		if (c == "\\" && !in_code)
			c = substr(text, ++i, 1)
		result = result (c == "\\" ? "\\e" : c == "-" ? "\\-" : c)
	}
	return (result ~ /^[.']/ ? "\\&" : "") result
}

function tagged_paragraph(line, separator,    at) {
	at = index(line, separator)
	print ".TP\n" roff(substr(line, 1, at - 1)) "\n" roff(substr(line, at + length(separator)))
}

/^$/ || /^<!--/ || /^\|---/ { next }

sub(/^# /, "") {
	print ".TH tapset-" topic " 3tapline\n.ad l\n.nh\n.SH NAME\ntapset-" topic " \\- " roff($0)
	next
}

sub(/^## /, "") { print ".SH " toupper($0); next }

sub(/^- \*\*/, "") { tagged_paragraph($0, "**: "); next }

sub(/^  /, "") { print ".IP\n" roff($0); next }

/^\| variable \|/ { print ".SH VARIABLES"; next }

sub(/^\| /, "") { sub(/ \|$/, ""); tagged_paragraph($0, " | "); next }

{ print (paragraphs++ ? ".PP" : ".SH DESCRIPTION") "\n" roff($0) }

END { print ".SH SEE ALSO\n.BR tapline (1)" }
