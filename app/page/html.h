#pragma once

#include "core/base/json.h"

namespace gg::page {

/// The player with its style, as JavaScript that defines `play(host, page)`.
std::string playerScript();

/// JSON that is safe within a script element, whatever its strings hold.
std::string embeddedJson(const Json& json);
std::string escapedHtml(const std::string& text);

/// A whole document, which the browser forbids to fetch anything or to run any script but `script`.
std::string htmlDocument(const std::string& title, const std::string& style, const std::string& body,
                         const std::string& script = {});

/// The document that plays a trace's or a lesson's page.
std::string htmlOf(const Json& page);

} // namespace gg::page
