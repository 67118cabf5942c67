/** What all pages share: one self-contained HTML file, a stylesheet, charts and heat maps. */
@NullMarked
package dev.formiga.fleet.page;

import org.jspecify.annotations.NullMarked;
