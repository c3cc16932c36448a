#include "cli/http/http_client.hpp"

#include <curl/curl.h>

#include "common/error.hpp"
#include "common/text.hpp"

namespace screenhost::cli {
namespace {

/// State shared by libcurl's callbacks. They store exceptions here, since throwing through C is unsafe.
struct Transfer {
    CURL* curl;
    const HttpRequest& request;
    HttpReply reply;
    std::exception_ptr failure;
    int sends = 0;

    int status() const {
        long code = 0;
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &code);
        return static_cast<int>(code);
    }

    /// Does nothing after the first time.
    void take_headers() {
        if (reply.status != 0) {
            return;
        }
        reply.status = status();
        for (curl_header* header = nullptr;
             (header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header)) != nullptr;) {
            reply.headers[lower_case(header->name)] = header->value;
        }
        if (request.on_headers && reply.status < 300) {
            request.on_headers(reply.headers);
        }
    }

    static std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t size, Transfer* self) {
        try {
            self->take_headers();
            if (self->request.sink && self->reply.status < 300) {
                self->request.sink({bytes, size});
            } else {
                self->reply.body.append(bytes, size);
            }
            return size;
        } catch (...) {
            self->failure = std::current_exception();
            return CURL_WRITEFUNC_ERROR;
        }
    }

    static int before_send(Transfer* self, char* /*to*/, char* /*from*/, int /*to_port*/, int /*from_port*/) {
        return self->request.once && ++self->sends > 1 ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
    }

    static std::size_t on_read(char* buffer, std::size_t /*one*/, std::size_t size, Transfer* self) {
        try {
            return self->request.source(buffer, size);
        } catch (...) {
            self->failure = std::current_exception();
            return CURL_READFUNC_ABORT;
        }
    }
};

}  // namespace

HttpClient::HttpClient() : curl_(curl_easy_init(), curl_easy_cleanup) {}

HttpReply HttpClient::send(const HttpRequest& request) {
    CURL* curl = curl_.get();
    Transfer transfer{curl, request};
    std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(nullptr, curl_slist_free_all);
    for (const auto& [name, value] : request.headers) {
        headers.reset(
            curl_slist_append(headers.release(), std::string(name).append(": ").append(value).c_str()));
    }
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 15L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, 256L << 10);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, Transfer::on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_PREREQFUNCTION, Transfer::before_send);
    curl_easy_setopt(curl, CURLOPT_PREREQDATA, &transfer);
    if (request.source) {
        curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
        curl_easy_setopt(curl, CURLOPT_UPLOAD_BUFFERSIZE, 256L << 10);
        curl_easy_setopt(curl, CURLOPT_READFUNCTION, Transfer::on_read);
        curl_easy_setopt(curl, CURLOPT_READDATA, &transfer);
        curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE,
                         request.source_size ? static_cast<curl_off_t>(*request.source_size) : -1);
    } else if (request.method != "GET") {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.data());
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    }
    const CURLcode result = curl_easy_perform(curl);
    if (transfer.failure) {
        std::rethrow_exception(transfer.failure);
    }
    if (result != CURLE_OK) {
        throw Error(Code::OutcomeUnknown,
                    "No whole reply from " + request.url + ": " + curl_easy_strerror(result) + ".");
    }
    transfer.take_headers();
    return std::move(transfer.reply);
}

std::string percent_encode(std::string_view text) {
    const std::unique_ptr<char, void (*)(void*)> encoded(
        curl_easy_escape(nullptr, text.empty() ? "" : text.data(), static_cast<int>(text.size())), curl_free);
    return encoded.get();
}

}  // namespace screenhost::cli
