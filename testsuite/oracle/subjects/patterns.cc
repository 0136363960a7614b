// SPDX-License-Identifier: GPL-2.0-or-later
/* Has libstdc++ match a regular expression, and sort and count what it finds. */
#include <algorithm>
#include <cstdio>
#include <map>
#include <regex>
#include <unordered_set>

int main() // NOLINT(bugprone-exception-escape)
{
	const std::string text = "pear=12, fig=7; plum=130 fig=9, apple=44 lime=3; pear=1 date=58";
	const std::regex pattern("([a-z]{3,5})=(\\d+|none)[,;]?");
	std::map<std::string, int> sums;
	std::unordered_set<int> seen;
	std::vector<int> numbers;

	for (std::sregex_iterator each(text.begin(), text.end(), pattern), end; each != end;
	     ++each) {
		int number = std::stoi((*each)[2]);

		sums[(*each)[1]] += number;
		for (int i = 1; i < 6; i++)
			numbers.push_back(number * i % 37);
	}
	std::sort(numbers.begin(), numbers.end());
	seen.insert(numbers.begin(), numbers.end());
	return std::printf("%zu %zu %d\n", sums.size(), seen.size(), numbers[20]) < 0;
}
