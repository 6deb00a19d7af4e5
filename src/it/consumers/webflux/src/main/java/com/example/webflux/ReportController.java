package com.example.webflux;

import com.example.common.Archive;
import com.example.common.Upstream;
import com.example.common.Where;
import dev.offload.Blocking;
import java.io.IOException;
import java.io.InputStream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
class ReportController {

    private final Archive archive;

    ReportController(Archive archive) {
        this.archive = archive;
    }

    @GetMapping("/plain")
    String plain() {
        return Where.now();
    }

    @Blocking
    @GetMapping("/annotated")
    String annotated() {
        return Where.now();
    }

    @Blocking("jdbc")
    @GetMapping("/query")
    String query() {
        return Where.now();
    }

    @Blocking
    @PostMapping("/body")
    Mono<String> body(@RequestBody Mono<String> body) {
        return body.map(text -> Where.now());
    }

    @GetMapping("/bean")
    Mono<String> bean() {
        return archive.load();
    }

    @GetMapping("/stall")
    int stall(@RequestParam int port) throws IOException {
        try (InputStream reply = Upstream.open(port)) {
            return reply.read();
        }
    }

    @Blocking("files")
    @GetMapping("/slow")
    int slow(@RequestParam int port) throws IOException {
        return stall(port);
    }
}
