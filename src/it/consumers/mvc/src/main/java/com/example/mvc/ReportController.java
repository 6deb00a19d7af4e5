package com.example.mvc;

import com.example.common.Archive;
import com.example.common.Where;
import dev.offload.Blocking;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
class ReportController {

    private final Archive archive;

    ReportController(Archive archive) {
        this.archive = archive;
    }

    @Blocking
    @GetMapping("/value")
    String value() {
        return Where.now();
    }

    @Blocking("files")
    @GetMapping("/mono")
    Mono<String> mono() {
        return Mono.just(Where.now());
    }

    @GetMapping("/bean")
    Mono<String> bean() {
        return archive.load();
    }
}
