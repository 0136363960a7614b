// SPDX-License-Identifier: GPL-2.0-or-later
/* Has nlohmann's library parse, change, print and pack a document. */
#include <cstdio>
#include <nlohmann/json.hpp>

using nlohmann::json;

/* The compiler must not know the input. */
static const char *volatile text = R"({
	"name": "caf\u00e9 \"noir\"", "open": true, "owner": null, "rating": 4.25e-1,
	"hours": [8, 9, 10, -11, 300, 70000], "tags": ["a", "bc", "", "d\n"],
	"menu": [{"dish": "soup", "price": 3.5}, {"dish": "pie", "sizes": [[1, 2], [], [3]]}]
})";

static size_t exercise(int rounds)
{
	size_t sum = 0;

	for (int round = 0; round < rounds; round++) {
		json document = json::parse(text), copy = document;

		copy["hours"].push_back(round);
		copy["menu"][0].erase("price");
		for (const auto &item : copy.items())
			sum += item.key().size() + item.value().size();
		sum += copy.dump(round - 1).size() + (copy == document);
		sum += json::from_cbor(json::to_cbor(copy)).size();
		try {
			sum += document.at("name").get<size_t>();
		} catch (const json::exception &error) {
			sum += error.id;
		}
	}
	return sum;
}

int main(int argc, char **)
{
	try {
		printf("%zu\n", exercise(argc + 2));
	} catch (const std::exception &) {
		return 1;
	}
}
