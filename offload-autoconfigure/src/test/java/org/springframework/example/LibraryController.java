package org.springframework.example;

import java.util.concurrent.Semaphore;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A handler that the application did not write. */
@RestController
public class LibraryController {

    public final Semaphore release = new Semaphore(0);

    @GetMapping({"/library", "/library/moved"})
    String describe() {
        release.acquireUninterruptibly();
        return Thread.currentThread().getName();
    }
}
