package dev.offload.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets a Spring test pass although the application blocks an event loop during it. The calls are still logged, and
 * still throw under {@code offload.blockhound.mode=fail}.
 *
 * <p>On a test class it covers the subclasses and the {@code @Nested} classes too. To accept one handler or method in
 * all tests, list it in {@code offload.blockhound.allow}.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface AllowBlocking {}
