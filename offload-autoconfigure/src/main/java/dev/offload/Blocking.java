package dev.offload;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a method on a bounded scheduler instead of an event loop, with its caller's context.
 *
 * <p>On a WebFlux handler it covers argument binding, the method, the subscription to what it returns, code attached
 * to the request's body, the encoding of the result and the exception handlers. On a {@code @Bean} method that returns
 * a {@code RouterFunction} it covers all of those routes, and on a filter that filter's own code.
 * On any other bean's method, which must return a
 * {@code Publisher} or a {@code CompletionStage}, it covers the method and the subscription; a publisher's method runs
 * once for each subscription, and not before.
 *
 * <p>On a controller class it applies to the mapped methods, and on another class to the public instance methods. The
 * nearest annotation wins, and {@link NonBlocking} exempts a method. An annotation that cannot take effect stops
 * start-up.
 *
 * <p>Code after a call through a {@code WebClient} bean, an HTTP interface client or a reactive repository returns to
 * the scheduler. It does not cover a bean's calls to itself, or what runs after any other asynchronous boundary, such as
 * a delay. Use {@link Offload#call} there.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Blocking {

    /** The scheduler's name: {@code default}, {@code jdbc}, or one from {@code offload.schedulers.*}. */
    String value() default "default";
}
