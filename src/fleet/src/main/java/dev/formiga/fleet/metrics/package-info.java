/** Prometheus metrics and a health check over HTTP, for agents and broadcasters. */
@NullMarked
package dev.formiga.fleet.metrics;

import org.jspecify.annotations.NullMarked;
