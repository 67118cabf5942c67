package dev.formiga.control.fit;

import java.util.OptionalDouble;

/**
 * What a fit found for one constant.
 *
 * @param stderr its standard error. It has none if it sits at a limit, has no effect on the logs,
 *     or cannot be told apart from others
 * @param low the lower end of its 95% interval, which is its min if it has no standard error
 * @param high the upper end of that interval, which is then its max
 */
public record FittedConstant(
    String name, double value, OptionalDouble stderr, double low, double high) {}
