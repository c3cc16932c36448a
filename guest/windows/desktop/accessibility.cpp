#include "guest/windows/desktop/accessibility.hpp"

#include "guest/desktop/outline.hpp"
#include "guest/windows/desktop/element.hpp"
#include "guest/windows/desktop/window_list.hpp"

namespace screenhost::guest::uia {
namespace {

using wire::Effect;

/// Maps the handles that were sent to the host back to UI Automation elements. Any thread may use it.
class Known {
public:
    void add(const std::string& handle, const Object& element) {
        constexpr std::size_t generation = 50'000;
        const std::lock_guard lock(mutex_);
        if (recent_.size() == generation) {
            older_ = std::exchange(recent_, {});
        }
        recent_[handle] = element;
    }

    Object find(const std::string& handle) {
        const std::lock_guard lock(mutex_);
        return recent_.contains(handle)  ? recent_[handle]
               : older_.contains(handle) ? older_[handle]
                                         : Object();
    }

private:
    std::mutex mutex_;
    std::map<std::string, Object> recent_;
    std::map<std::string, Object> older_;
};

/// A UI Automation client. Each Lane (request thread) has its own.
class Automation {
public:
    explicit Automation(std::shared_ptr<Known> known) : known_(std::move(known)) {}

    wire::Tree read(const wire::ReadTree& request, Instant deadline) {
        const Object wanted = begin(whole_subtree, deadline);
        HWND window = window_with(request.window.id);
        Object root;
        const bool hung = ::IsHungAppWindow(window) != 0;
        const HRESULT result =
            hung ? timed_out : element_from_window(client_, window, wanted.Get(), root.GetAddressOf());
        if (result == timed_out) {
            return {.app = request.window.app, .cut = hung ? wire::Cut::AppUnresponsive : wire::Cut::Timeout};
        }
        if (root.Get() == nullptr) {
            throw wire::Refusal(wire::Fault::Unsupported,
                                "That window offers no accessibility tree. Use a screenshot.");
        }
        std::vector<wire::Node> nodes;
        collect(root, nodes);
        wire::Tree tree = choose_nodes(std::move(nodes), request);
        tree.app = request.window.app;
        return tree;
    }

    std::vector<wire::Node> inspect(const wire::InspectElement& request, Instant deadline) {
        const Object wanted = begin(request.descendants ? whole_subtree : element_alone, deadline);
        Object element;
        if (read_again(known_->find(request.handle), wanted.Get(), element.GetAddressOf()) == timed_out) {
            throw no_answer();
        }
        std::vector<wire::Node> nodes;
        if (element.Get() != nullptr) {
            collect(element, nodes);
        }
        nodes.resize(std::min(nodes.size(), wire::max_tree_rows / 2));
        return nodes;
    }

    Effect act(const wire::ActOnElement& request, Instant deadline) {
        begin(element_alone, deadline);
        last_start_ = deadline - std::chrono::milliseconds(request.budget_ms - wire::element_action_lead_ms);
        const HRESULT result = carry_out(request, known_->find(request.handle));
        return SUCCEEDED(result)     ? Effect::Done
               : result == timed_out ? Effect::Unanswered
                                     : Effect::Impossible;
    }

private:
    static wire::Refusal no_answer() {
        return {wire::Fault::Unavailable,
                "The application is not answering, so nothing was done. Take a screenshot to see why."};
    }

    /// Sets the client's timeouts, and returns a cache request for all the properties that describe() reads.
    Object begin(int scope, Instant deadline) {
        ::CoInitializeEx(nullptr, COINIT_MULTITHREADED);
        if (client_.Get() == nullptr &&
            FAILED(::CoCreateInstance(automation_class, nullptr, CLSCTX_INPROC_SERVER, automation_interface,
                                      reinterpret_cast<void**>(client_.GetAddressOf())))) {
            throw wire::Refusal(wire::Fault::Unsupported,
                                "This Windows has no UI Automation. Use a screenshot.");
        }
        constexpr std::int64_t least_timeout_ms = 50;
        const auto left =
            static_cast<DWORD>(std::max(least_timeout_ms, (deadline - now()) / std::chrono::milliseconds(1)));
        set_connection_timeout(client_, left);
        set_transaction_timeout(client_, left);
        Object request;
        create_cache_request(client_, request.GetAddressOf());
        set_scope(request, scope);
        add_properties(request);
        return request;
    }

    void collect(const Object& element, std::vector<wire::Node>& nodes, int parent = -1, int depth = 0) {
        constexpr int max_depth = 200;
        const auto index = static_cast<int>(nodes.size());
        nodes.push_back(describe(element, parent < 0 ? nullptr : &nodes[parent]));
        nodes.back().parent = parent;
        known_->add(nodes.back().handle, element);
        Object children;
        if (depth < max_depth && nodes.back().role != "password text") {
            cached_children(element, children.GetAddressOf());
        }
        for (const Object& child : items_of(children)) {
            collect(child, nodes, index, depth + 1);
        }
    }

    /// Returns the element's pattern, or throws if it is now too late to start the action. The time is
    /// checked last, since getting the pattern can itself block on the application.
    Object in_time(const Object& element, const Pattern& pattern) const {
        Object found = pattern_of(element, pattern);
        return now() <= last_start_ ? found : throw no_answer();
    }

    HRESULT carry_out(const wire::ActOnElement& request, const Object& element) const {
        using enum wire::ActOnElement::Verb;
        switch (request.verb) {
            case Invoke:
                return perform(in_time(element, request.text == "toggle"   ? toggling
                                                : request.text == "select" ? selecting
                                                : request.text == "expand" ? expanding
                                                                           : invoking));
            case SetText: {
                const std::unique_ptr<wchar_t, decltype(&::SysFreeString)> text(
                    ::SysAllocString(wide(request.text).c_str()), &::SysFreeString);
                return set_text(in_time(element, text_value), text.get());
            }
            case SetNumber:
                return set_number(in_time(element, range_value), std::strtod(request.text.c_str(), nullptr));
            case Focus:
                return set_focus(element);
            case Choose:
                return perform(in_time(known_->find(request.text), selecting));
            case Toggle:
                // A radio button cannot be toggled, so it is selected instead.
                return perform(
                    in_time(element, std::count(request.actions.begin(), request.actions.end(), "toggle") != 0
                                         ? toggling
                                         : selecting));
            case Expand:
                return perform(in_time(element, expanding));
            case Collapse:
                return collapse(in_time(element, expanding));
            case ScrollTo:
                return perform(in_time(element, scrolling_to));
        }
        return E_NOTIMPL;
    }

    const std::shared_ptr<Known> known_;
    Object client_;
    Instant last_start_;
};

}  // namespace

void answer_tree_requests(Lane& reading, Lane& acting) {
    const auto known = std::make_shared<Known>();
    reading.handle_timed<wire::ReadTree>(
        std::bind_front(&Automation::read, std::make_shared<Automation>(known)));
    const auto actor = std::make_shared<Automation>(known);
    acting.handle_timed<wire::InspectElement>(std::bind_front(&Automation::inspect, actor));
    acting.handle_timed<wire::ActOnElement>(std::bind_front(&Automation::act, actor));
}

}  // namespace screenhost::guest::uia
